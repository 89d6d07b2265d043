package front

import (
	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/triangulate/internal/listindex"
)

// face is one side of a circuit.
type face struct {
	simplices []int32    // those that have it
	crossing  bitset.Set // the simplices that have the other side of one of its circuits
	last      int        // 1 + the face that it was last paired with
}

// bytesPerFace allows for a face and its name, in lists that grow.
const bytesPerFace = 192

// findCrossings marks for each ridge the simplices that meet it improperly. Two
// simplices do so exactly when a circuit has its positive part in one and its
// negative part in the other.
func (b *tableBuilder) findCrossings() error {
	n := b.NumSimplices() + 1 // a stepper needs a spare bit
	b.words = bitset.Words(n)
	rowBytes := 8*b.words + 24
	if err := b.hold(b.ridges.Len()*rowBytes, len(b.vectors)*(rowBytes+b.ridges.Len()/8)); err != nil {
		return err
	}
	inSimplex, inRidge := bitset.Many(len(b.vectors), n), bitset.Many(len(b.vectors), b.ridges.Len())
	for at, v := range b.vertices {
		inSimplex[v].Add(at / b.rank)
	}
	for r := range b.ridges.Len() {
		for _, v := range b.ridges.List(r) {
			inRidge[v].Add(r)
		}
	}

	var names listindex.Index
	var faces []face
	meet := bitset.New(n)
	find := func(vertices []uint16) int {
		f, isNew := names.Add(vertices)
		if isNew {
			faces = append(faces, face{})
			for s := range holders(meet, inSimplex, vertices).All() {
				faces[f].simplices = append(faces[f].simplices, int32(s))
			}
			b.passing += int64(bytesPerFace + 8*len(faces[f].simplices))
		}
		return f
	}
	cross := func(f, g int) {
		if faces[f].crossing == nil {
			faces[f].crossing = bitset.New(n)
			b.passing += int64(rowBytes)
		}
		if faces[f].last != g+1 { // a flat circuit comes up many times
			faces[f].last = g + 1
			for _, s := range faces[g].simplices {
				faces[f].crossing.Add(int(s))
			}
		}
	}
	signs := make([]int8, b.rank+1)
	plus, minus := make([]uint16, 0, b.rank+1), make([]uint16, 0, b.rank+1)
	for ci, chi := range b.chirotopes {
		for s := range subsets(chi.n, b.rank+1) {
			if err := b.poll(); err != nil {
				return err
			}
			if p, m := chi.circuit(s, signs); p == 0 || b.problem.Fine && min(p, m) == 1 {
				continue
			}
			plus, minus = plus[:0], minus[:0]
			for i, sign := range signs {
				if v := uint16(b.problem.Cells[ci][s[i]]); sign > 0 {
					plus = append(plus, v)
				} else if sign < 0 {
					minus = append(minus, v)
				}
			}
			if err := b.hold(0, 0); err != nil {
				return err
			}
			f := find(plus)
			if faces[f].simplices == nil {
				continue
			}
			if g := find(minus); faces[g].simplices != nil {
				if len(plus) < b.rank {
					cross(f, g)
				}
				if len(minus) < b.rank {
					cross(g, f)
				}
			}
		}
	}

	rows, ridges := bitset.Many(b.ridges.Len(), n), bitset.New(b.ridges.Len())
	for f := range faces {
		if faces[f].crossing == nil {
			continue
		}
		for r := range holders(ridges, inRidge, names.List(f)).All() {
			rows[r].Include(faces[f].crossing)
			if err := b.poll(); err != nil {
				return err
			}
		}
	}
	for _, r := range b.ridgeOf {
		b.crossing = append(b.crossing, rows[r])
	}
	return nil
}

// holders sets dst to what has all the given vertices.
func holders(dst bitset.Set, having []bitset.Set, vertices []uint16) bitset.Set {
	copy(dst, having[vertices[0]])
	for _, v := range vertices[1:] {
		dst.Intersect(dst, having[v])
	}
	return dst
}
