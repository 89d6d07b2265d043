package normalform

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"strconv"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
)

// Form is the list of vertices of a polytope in normal form. Forms compare
// with == and serve as map keys. The zero Form has no vertices.
type Form struct {
	// key is keyVersion, then the number of coordinates, the number of
	// vertices, and the coordinates vertex by vertex, all as zigzag varints
	// of any length.
	key string
}

const keyVersion = 1

// Key returns the form as a compact string of bytes, about one a coordinate.
// Keys may be stored: each carries a version, and [ParseKey] reads it back.
func (f Form) Key() string { return f.key }

// ParseKey returns the form with the given key. It checks the encoding, not
// that the vertices are in normal form.
func ParseKey(key string) (Form, error) {
	if len(key) < 3 || key[len(key)-1] >= 0x80 {
		return Form{}, errors.New("the normal form key is cut off")
	}
	if key[0] != keyVersion {
		return Form{}, fmt.Errorf("the normal form key has version %d, and this release reads version %d", key[0], keyVersion)
	}
	numbers := int64(0)
	for i := 1; i < len(key); i++ {
		if key[i] == 0 && key[i-1] >= 0x80 {
			return Form{}, errors.New("the normal form key is damaged")
		}
		numbers += int64(^key[i] >> 7)
	}
	f := Form{key}
	d, n, _ := f.shape()
	if d < 0 || d > lattice.MaxDim || n < 1 || n > len(key) || numbers != 2+int64(d)*int64(n) {
		return Form{}, errors.New("the normal form key is damaged")
	}
	return f, nil
}

func (f Form) shape() (d, n int, rest string) {
	if f.key == "" {
		return 0, 0, ""
	}
	x, rest := nextNumber(f.key[1:])
	y, rest := nextNumber(rest)
	d64, dFits := x.Int64()
	n64, nFits := y.Int64()
	if !dFits || !nFits || d64 != int64(int(d64)) || n64 != int64(int(n64)) {
		return -1, -1, rest // only ParseKey meets such a key
	}
	return int(d64), int(n64), rest
}

// Dim returns the number of coordinates of each vertex.
func (f Form) Dim() int {
	d, _, _ := f.shape()
	return d
}

// Vertices returns the vertices, or [lattice.ErrOverflow] if a coordinate needs
// more than 64 bits. [Form.String] has no such limit.
func (f Form) Vertices() ([]lattice.Point, error) {
	d, n, rest := f.shape()
	points, all := make([]lattice.Point, n), make([]int64, n*d)
	for i := range all {
		var x exact.Int
		var ok bool
		x, rest = nextNumber(rest)
		if all[i], ok = x.Int64(); !ok {
			return nil, lattice.ErrOverflow
		}
	}
	for i := range points {
		points[i] = all[i*d : (i+1)*d : (i+1)*d]
	}
	return points, nil
}

// Polytope returns the polytope with these vertices. The affine form of a single
// point has no coordinates, and is an error.
func (f Form) Polytope() (*lattice.Polytope, error) {
	vertices, err := f.Vertices()
	if err != nil {
		return nil, err
	}
	return lattice.NewPolytope(vertices)
}

// AppendText appends the vertices as a JSON list of lists.
func (f Form) AppendText(b []byte) ([]byte, error) {
	d, n, rest := f.shape()
	b = append(b, '[')
	for i := range n {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(b, '[')
		for j := range d {
			if j > 0 {
				b = append(b, ',')
			}
			if c := rest[0]; c < 19 { // one digit
				// The digit overwrites the sign unless that is needed, which saves a branch.
				digit, end := '0'+(c+1)/2, len(b)+int(c&1)
				b = append(b, '-', digit)[:end+1]
				b[end], rest = digit, rest[1:]
				continue
			}
			var x exact.Int
			x, rest = nextNumber(rest)
			if v, ok := x.Int64(); ok {
				b = strconv.AppendInt(b, v, 10)
			} else {
				b = append(b, x.String()...)
			}
		}
		b = append(b, ']')
	}
	return append(b, ']'), nil
}

// UnmarshalText reads exactly what [Form.AppendText] writes. Like [ParseKey], it
// does not check that the vertices are in normal form.
func (f *Form) UnmarshalText(text []byte) error {
	bad := errors.New("it is not a list of vertices as a normal form prints them")
	fields := bytes.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '[' || r == ']' })
	n := bytes.Count(text, []byte("[")) - 1
	if n < 1 {
		return bad
	}
	key := appendShape(make([]byte, 0, 64), len(fields)/n, n)
	for _, field := range fields {
		if v, err := strconv.ParseInt(string(field), 10, 64); err == nil {
			key = binary.AppendVarint(key, v)
		} else if z, ok := new(big.Int).SetString(string(field), 10); ok {
			key = appendBig(key, z)
		} else {
			return bad
		}
	}
	form, err := ParseKey(string(key))
	if err != nil || form.String() != string(text) { // which checks the punctuation
		return bad
	}
	*f = form
	return nil
}

// UnmarshalJSON reads what [Form.MarshalJSON] wrote, however it is spaced.
func (f *Form) UnmarshalJSON(text []byte) error {
	return f.UnmarshalText(bytes.Join(bytes.Fields(text), nil))
}

// MarshalJSON returns the vertices as a list of lists.
func (f Form) MarshalJSON() ([]byte, error) { return f.AppendText(nil) }

// String returns the vertices as a JSON list of lists.
func (f Form) String() string {
	b, _ := f.AppendText(nil)
	return string(b)
}

func appendShape(key []byte, d, n int) []byte {
	return binary.AppendVarint(binary.AppendVarint(append(key, keyVersion), int64(d)), int64(n))
}

// appendSmall encodes the d by n matrix m, whose columns are the vertices.
func appendSmall(key []byte, m []int64, d, n int) []byte {
	key = appendShape(key, d, n)
	for v := range n {
		for j := range d {
			if x := m[j*n+v]; -64 <= x && x < 64 { // one byte
				key = append(key, byte(x<<1^x>>63))
			} else {
				key = binary.AppendVarint(key, x)
			}
		}
	}
	return key
}

func appendLarge(key []byte, m exact.Matrix) []byte {
	key = appendShape(key, len(m), m.Cols())
	for _, vertex := range m.Transpose() {
		for _, x := range vertex {
			key = appendBig(key, x.Big())
		}
	}
	return key
}

// appendBig overwrites z.
func appendBig(key []byte, z *big.Int) []byte {
	if z.Lsh(z, 1).Sign() < 0 {
		z.Not(z)
	}
	for ; z.BitLen() > 7; z.Rsh(z, 7) {
		key = append(key, byte(z.Bits()[0])|0x80)
	}
	return append(key, byte(z.Uint64()))
}

func nextNumber(s string) (exact.Int, string) {
	end := 0
	for end < len(s) && s[end] >= 0x80 {
		end++
	}
	if end == len(s) {
		return exact.Int{}, ""
	}
	if end < 9 {
		var z uint64
		for i := end; i >= 0; i-- {
			z = z<<7 | uint64(s[i]&0x7f)
		}
		return exact.New(int64(z>>1) ^ -int64(z&1)), s[end+1:]
	}
	z := new(big.Int)
	for i := end; i >= 0; i-- {
		for bit := range 7 {
			z.SetBit(z, 7*i+bit, uint(s[i]>>bit&1))
		}
	}
	z.Rsh(z, 1)
	if s[0]&1 != 0 {
		z.Not(z)
	}
	return exact.FromBig(z), s[end+1:]
}
