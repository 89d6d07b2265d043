package polyio

import (
	"bytes"
	"strconv"

	"github.com/facetwork/facetwork/internal/polyfile"
)

// Header is what a Kreuzer-Skarke header, such as
//
//	M:26 5 N:6 5 H:1,21 [-40]
//
// a Parquet row or a JSON object claims about a dual pair of polytopes. It may be
// wrong. Its fields are ints, and 0 for a number that the file does not give:
//
//   - MPoints, MVertices, NPoints and NVertices;
//   - H11, H21, H31 and Euler, the Hodge numbers and Euler characteristic of the
//     hypersurface in the toric variety made by triangulating N (H31 is for dimension 5);
//   - Picard and Correction, PALP's Pic and Cor, which replace those in dimension 3.
type Header polyfile.Header

// String returns the header as PALP prints it, less the parts that are 0.
func (h Header) String() string {
	return string(bytes.TrimPrefix(h.append(nil), []byte(" ")))
}

// append puts a blank before each part.
func (h Header) append(dst []byte) []byte {
	put := func(before string, v int) { dst = strconv.AppendInt(append(dst, before...), int64(v), 10) }
	if h.MPoints != 0 || h.MVertices != 0 {
		put(" M:", h.MPoints)
		put(" ", h.MVertices)
	}
	if h.NPoints != 0 || h.NVertices != 0 {
		put(" N:", h.NPoints)
		put(" ", h.NVertices)
	}
	if h.H11 != 0 {
		put(" H:", h.H11)
		put(",", h.H21)
		if h.H31 != 0 {
			put(",", h.H31)
		}
		put(" [", h.Euler)
		dst = append(dst, ']')
	}
	if h.Picard != 0 {
		put(" Pic:", h.Picard)
		put(" Cor:", h.Correction)
	}
	return dst
}
