package store

import (
	"encoding/binary"
	"encoding/json"

	"github.com/facetwork/facetwork/internal/boltfile"
)

func sealJSON[T shardState | header](v T) []byte {
	value, _ := json.Marshal(v) // cannot fail on these types
	return boltfile.Seal(value)
}

func unsealJSON[T shardState | header](sealed []byte) (v T, err error) {
	value, err := boltfile.Unseal(sealed)
	if err == nil && json.Unmarshal(value, &v) != nil {
		err = boltfile.ErrChecksum
	}
	return v, err
}

func numberKey(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }

// varints reads a value that has passed its checksum. Should that still be
// malformed, the panic is caught by boltfile.Guard.
type varints []byte

func (v *varints) next() int64 {
	x, n := binary.Uvarint(*v)
	if n <= 0 {
		panic("a number is cut off")
	}
	*v = (*v)[n:]
	return int64(x)
}

func (v *varints) bytes() []byte {
	n := v.next()
	b := (*v)[:n:len(*v)]
	*v = (*v)[n:]
	return b
}

func appendNumbers(b []byte, numbers ...int64) []byte {
	for _, x := range numbers {
		b = binary.AppendUvarint(b, uint64(x))
	}
	return b
}
