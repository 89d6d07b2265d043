package wire

import "crypto/sha256"

// Key returns a hash of the job and a task, under which to store the task's result.
func (j Job[Task, Result]) Key(task Task) ([]byte, error) {
	body, err := encoder.Marshal(task)
	sum := sha256.Sum256(append([]byte(j+"\n"), body...))
	return sum[:], err
}

// Encode returns a result as it is sent.
func (Job[Task, Result]) Encode(result Result) ([]byte, error) { return encoder.Marshal(result) }

// Decode reads what Encode wrote.
func (Job[Task, Result]) Decode(data []byte) (result Result, err error) {
	err = decoder.Unmarshal(data, &result)
	return result, err
}
