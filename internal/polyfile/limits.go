package polyfile

import (
	"fmt"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/textio"
)

// Limits on one record. A file may hold any number of records.
const (
	MaxPoints      = 1 << 20
	MaxDim         = 256
	MaxCoordinates = 1 << 22 // points times dimension

	MaxInequalities = 1 << 16
	// MaxRationalBytes bounds the characters in a number of kind [Rationals].
	MaxRationalBytes = 4000
)

const (
	maxRecordTokens = 3 * MaxCoordinates
	maxNumberBytes  = 400
	maxDepth        = 32
	maxWarnings     = 20

	maxWeights     = 64      // in one system
	maxWeightSteps = 1 << 23 // tries in the search for a system's monomials
	maxElimination = 1 << 26 // products of machine words, estimated
	maxHullMemory  = 1 << 28 // bytes: several times what the vertices of a record take
)

// CheckSize refuses a polytope past the limits.
func CheckSize(points, dim int64) error {
	switch {
	case points > MaxPoints:
		return textio.OverLimit(MaxPoints, "points in one polytope")
	case dim > MaxDim:
		return textio.OverLimit(MaxDim, "coordinates in one point")
	case points*dim > MaxCoordinates:
		return textio.OverLimit(MaxCoordinates, "coordinates in one polytope")
	}
	return nil
}

// checkElimination refuses a matrix on which exact linear algebra would be slow.
// Halfway through, its entries are minors of half the full order.
func checkElimination(m exact.Matrix) error {
	bits := 0
	for _, row := range m {
		for _, x := range row {
			bits = max(bits, x.BitLen())
		}
	}
	order := float64(min(len(m), m.Cols()))
	words := 1 + order/2*float64(bits)/64
	if float64(len(m)*m.Cols())*order*words*words > maxElimination {
		return fmt.Errorf("%w: too many or too long numbers for exact elimination", textio.ErrLimit)
	}
	return nil
}
