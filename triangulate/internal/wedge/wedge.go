// Package wedge takes determinants of four short integer vectors, through the
// minors of their pairs.
package wedge

import "github.com/facetwork/facetwork/internal/exact"

// Vec is a vector of dimension 4.
type Vec = exact.Vec[int64]

// Bits bounds the entries, which keeps the 24 terms of a determinant within 2^61.
const Bits = 14

// Short returns the rows as vectors, or nil unless each has four entries within 2^Bits.
func Short(rows exact.Matrix) []Vec {
	vectors := make([]Vec, len(rows))
	for i, row := range rows {
		if len(row) != len(Vec{}) {
			return nil
		}
		for j, entry := range row {
			if entry.BitLen() > Bits {
				return nil
			}
			vectors[i][j], _ = entry.Int64()
		}
	}
	return vectors
}

// Of returns the 2 by 2 minors of two vectors, in lexicographic order of the axes.
func Of(a, b *Vec) [6]int64 {
	return [6]int64{
		a[0]*b[1] - a[1]*b[0], a[0]*b[2] - a[2]*b[0], a[0]*b[3] - a[3]*b[0],
		a[1]*b[2] - a[2]*b[1], a[1]*b[3] - a[3]*b[1], a[2]*b[3] - a[3]*b[2],
	}
}

// Det is the determinant of four vectors, by Laplace's expansion along two rows.
func Det(a, b, c, d *Vec) int64 {
	ab, cd := Of(a, b), Of(c, d)
	return ab[0]*cd[5] - ab[1]*cd[4] + ab[2]*cd[3] + ab[3]*cd[2] - ab[4]*cd[1] + ab[5]*cd[0]
}

// Relation returns coefficients that combine five vectors to zero, by Cramer's
// rule. The last is the determinant of the first four.
func Relation(a, b, c, d, e *Vec) [5]int64 {
	return [5]int64{Det(b, c, d, e), -Det(a, c, d, e), Det(a, b, d, e), -Det(a, b, c, e), Det(a, b, c, d)}
}
