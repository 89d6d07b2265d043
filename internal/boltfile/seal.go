package boltfile

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
)

// ErrChecksum is the [ErrDamaged] of [Unseal].
var ErrChecksum = fmt.Errorf("%w: a value is missing or fails its checksum", ErrDamaged)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Seal appends a checksum, since bbolt keeps none of its own for values.
func Seal(value []byte) []byte {
	return binary.BigEndian.AppendUint32(value, crc32.Checksum(value, castagnoli))
}

// Unseal returns the value that was sealed.
func Unseal(sealed []byte) ([]byte, error) {
	n := len(sealed) - crc32.Size
	if n < 0 || binary.BigEndian.Uint32(sealed[n:]) != crc32.Checksum(sealed[:n], castagnoli) {
		return nil, ErrChecksum
	}
	return sealed[:n], nil
}
