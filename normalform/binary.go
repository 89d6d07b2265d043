package normalform

// MarshalBinary returns the form's [Form.Key].
func (f Form) MarshalBinary() ([]byte, error) { return []byte(f.key), nil }

// UnmarshalBinary is [ParseKey].
func (f *Form) UnmarshalBinary(key []byte) (err error) {
	*f, err = ParseKey(string(key))
	return err
}
