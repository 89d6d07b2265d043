package polyio

import (
	"math/big"

	"github.com/facetwork/facetwork/internal/polyfile"
	"github.com/facetwork/facetwork/internal/textio"
	"github.com/facetwork/facetwork/lattice"
)

// Limits on one record. A file may hold any number of records.
const (
	MaxPoints      = polyfile.MaxPoints
	MaxDim         = polyfile.MaxDim
	MaxCoordinates = polyfile.MaxCoordinates // points times dimension
)

// Record is one polytope of a file.
type Record struct {
	// Points holds at least one point, as written: repeats and points that are
	// not vertices are kept. A weight system gives all lattice points of its
	// Newton polytope, and inequalities give their vertices. The memory is the
	// caller's to keep.
	Points []lattice.Point
	// Scale is 0 unless [Options.Fractions] has let fractions through. Points
	// are then those of the file times Scale, their least common denominator.
	Scale int64
	// Side is the side that the text shows by its labels, its Hodge numbers or the
	// name of a lattice. It is M for weight systems, and N for bare points.
	Side lattice.Side
	// SideOpen, if not nil, says why the text leaves the side of a reflexive
	// polytope open. Side then means nothing, and a caller that needs it must ask
	// its user.
	SideOpen error
	// File and Line say where the record starts. In a Parquet file, Line is
	// the row, counted from 1.
	File string
	Line int
	// Header is what the file claims about the polytope, or nil.
	Header *Header
	// Symmetries holds TOPCOM's generators, each a permutation of the indices
	// of Points. That they are symmetries has not been checked.
	Symmetries [][]int
	// Simplices and Heights hold the triangulation that a row gives beside its
	// points, or are nil. Neither their indices nor their number have been checked.
	Simplices [][]int
	Heights   []*big.Rat
	// Homogenised reports that a constant coordinate was taken for TOPCOM's
	// homogenising one and dropped.
	Homogenised bool
	// MaybeHomogeneous reports a list or table whose last or first coordinate is 1
	// throughout, with nothing to tell whether it is the homogenising coordinate of
	// TOPCOM or polymake, or the polytope is flat. Points are as written. Counts of
	// triangulations are the same either way; a caller that needs more should
	// ask its user to set Options.Homogeneous.
	MaybeHomogeneous bool
}

// Homogeneity says whether lists and tables carry a homogenising coordinate.
// PALP, weight and cddlib files settle that themselves.
type Homogeneity int

const (
	// Auto takes a list as homogeneous when a list of symmetry generators
	// follows it, and otherwise as written.
	Auto Homogeneity = iota
	// Yes takes every list and table as homogeneous.
	Yes
	// No takes every list and table as written.
	No
)

// Options adjusts reading. Nil and the zero value mean the defaults.
type Options struct {
	Homogeneous Homogeneity
	// Fractions allows coordinates such as 1/2, for a caller to whom the scale of
	// the points does not matter. See [Record.Scale].
	Fractions bool
	// Warn, if not nil, is told of what is no error but may not be what the
	// user meant, such as a web query cut off at its limit. Each message starts
	// with the file and line.
	Warn func(msg string)
}

// Causes of an [*Error] that callers may want to tell apart with errors.Is.
var (
	// ErrEmpty is the cause for a file or list without any point.
	ErrEmpty = textio.ErrEmpty
	// ErrLimit is the cause for input past one of the limits.
	ErrLimit = textio.ErrLimit
	// ErrParquet is the cause for a Parquet file.
	ErrParquet = textio.ErrParquet
)

// Error is a fault in a file. It has the fields File, Line (0 when the fault is
// in no particular line) and Err, and prints as "file:line: cause".
type Error = textio.Error
