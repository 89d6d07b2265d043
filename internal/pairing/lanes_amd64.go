//go:build !noasm

package pairing

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

// Tests switch this off to reach the portable twins.
var useLanes = cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VPOPCNTDQ

// A vector register has 32 lanes of 16 bits. With coordinates from -64 to 63, a
// distance, being the difference of two scalar products, is at most 2^15.
const (
	numLanes = 32
	laneBias = 64
)

// vectors holds homogeneous coordinates, one vector to a lane and zeros after them.
type vectors [5][numLanes]int16

// fillSide fills a side, whose Len is set, from its vectors and those of the other
// side, which are in the given lanes. It sets the table's Greatest and Sum for the other
// side, and returns the union of the distances' bits.
//
//go:noescape
func fillSide(t *Table, s *Side, own, others *vectors, lanes uint32) uint16

//go:noescape
func adjacent(s *Side, neighbours *[MaxSize]uint64)

func fillInLanes[P ~[]int64, F ~facet[P]](t *Table, vertices []P, facets []F) bool {
	if !useLanes || len(vertices) > numLanes || len(facets) > numLanes || len(facets) == 0 || len(vertices[0]) != 4 {
		return false
	}
	var points, normals vectors
	var size int64
	for i, v := range vertices {
		size |= points.set(i, (*[4]int64)(v), 1)
	}
	for i := range facets {
		f := facet[P](facets[i])
		size |= normals.set(i, (*[4]int64)(f.Normal), f.Offset)
	}
	if uint64(size) >= 2*laneBias {
		return false
	}
	fillSide(t, &t.Vertices, &points, &normals, uint32(First(len(facets))))
	t.Depth = bits.Len16(fillSide(t, &t.Facets, &normals, &points, uint32(First(len(vertices)))))
	return true
}

// set returns the union of the bits of the coordinates plus laneBias.
func (v *vectors) set(lane int, x *[4]int64, last int64) int64 {
	i := lane & (numLanes - 1)
	v[0][i], v[1][i], v[2][i], v[3][i], v[4][i] = int16(x[0]), int16(x[1]), int16(x[2]), int16(x[3]), int16(last)
	return (x[0] + laneBias) | (x[1] + laneBias) | (x[2] + laneBias) | (x[3] + laneBias)
}

func (s *Side) adjacentInLanes(neighbours *[MaxSize]uint64) bool {
	if !useLanes || s.Len > numLanes || s.Len == 0 {
		return false
	}
	adjacent(s, neighbours)
	return true
}
