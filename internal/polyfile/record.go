package polyfile

import "math/big"

// Record is one polytope of a file.
type Record struct {
	// Points holds at least one point. It is valid until the next record is read.
	Points [][]Number
	Line   int
	Claims
	// Again marks a matrix that seems to be of the same answer of PALP as the
	// record before, and so the same polytope or its dual.
	Again bool
	// The other fields are those of polyio.Record.
	Symmetries, Simplices         [][]int
	Heights                       []*big.Rat
	Homogenised, MaybeHomogeneous bool
}

// Claims is what the text says about a polytope besides its points.
type Claims struct {
	Header Header
	// IsM says that the side is M and not N, as surely as Evidence says.
	IsM      bool
	Evidence Evidence
}

// Header is what PALP's labels say. Package polyio offers it, and describes its fields.
type Header struct {
	MPoints, MVertices int
	NPoints, NVertices int
	H11, H21, H31      int
	Euler              int
	Picard, Correction int
}

// Evidence says how a record's side is to be settled.
type Evidence int

const (
	// Bare points are on the N side.
	Bare Evidence = iota
	// Stated is a side that the text or the format gives.
	Stated
	// Checked is a stated side that is open if the header fits only the other.
	Checked
	// Likely is the side to take if the header fits both. Otherwise it is as Open.
	Likely
	// Open leaves the side to the header, which must fit exactly one.
	Open
	// AsFirst is for bare points under a title that spoke of the first record.
	AsFirst
)
