package front

import (
	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/triangulate/internal/listindex"
)

// face is one side of a circuit.
type face struct {
	// simplices are those that have it. If they are many, they are in a set instead.
	simplices []int32
	many      bitset.Set
	crossing  bitset.Set // the simplices that have the other side of one of its circuits
	last      int        // 1 + the face that it was last paired with
}

func (f *face) used() bool { return len(f.simplices) > 0 || f.many != nil }

// bytesPerFace allows for a face and its name, in lists that grow.
const bytesPerFace = 240

// faceList numbers the faces of a cell as they come up. Its sets of simplices start
// at the first word of the cell.
type faceList struct {
	*cellBuilder
	index     listindex.Index
	faces     []face
	inSimplex []bitset.Set // the simplices at each vector
	meet      bitset.Set
}

func (l *faceList) find(vertices []uint16) int {
	i, isNew := l.index.Add(vertices)
	if !isNew {
		return i
	}
	var f face
	if n := holders(l.meet, l.inSimplex, vertices).Len(); 2*n > len(l.meet) {
		f.many = append(f.many, l.meet...)
	} else {
		f.simplices = make([]int32, 0, n)
		for s := range l.meet.All() {
			f.simplices = append(f.simplices, int32(s))
		}
	}
	l.faces = append(l.faces, f)
	l.passing += int64(bytesPerFace + 4*len(f.simplices) + 8*len(f.many))
	return i
}

// cross records that the simplices with face j cross face i.
func (l *faceList) cross(i, j int) {
	f, g := &l.faces[i], &l.faces[j]
	if f.last == j+1 { // a flat circuit comes up many times
		return
	}
	f.last = j + 1
	if f.crossing == nil {
		f.crossing = make(bitset.Set, len(l.meet))
		l.passing += int64(8 * len(l.meet))
	}
	if g.many != nil {
		f.crossing.Include(g.many)
	}
	for _, s := range g.simplices {
		f.crossing.Add(int(s))
	}
}

// findCrossings marks for each ridge the simplices that meet it improperly. Two
// simplices do so exactly when a circuit has its positive part in one and its
// negative part in the other.
func (c *cellBuilder) findCrossings() error {
	words := c.cellWords()
	if err := c.hold(len(c.ridges)*8*words, c.n*(8*words+len(c.ridges)/8)); err != nil {
		return err
	}
	l := faceList{cellBuilder: c, inSimplex: bitset.Many(c.n, 64*words), meet: make(bitset.Set, words)}
	l.faces = make([]face, 0, len(c.ridges))
	for at, v := range c.positions[c.firstSimplex*c.rank:] {
		l.inSimplex[v].Add(c.firstSimplex%64 + at/c.rank)
	}
	if err := l.crossCircuits(); err != nil {
		return err
	}

	inRidge, meet := bitset.Many(c.n, len(c.ridges)), bitset.New(len(c.ridges))
	for r, row := range bitset.Many(len(c.ridges), 64*words) {
		c.ridges[r].crossing = row
		for _, v := range c.names.List(r) {
			inRidge[v].Add(r)
		}
	}
	for i, f := range l.faces {
		if f.crossing == nil {
			continue
		}
		for r := range holders(meet, inRidge, l.index.List(i)).All() {
			c.ridges[r].crossing.Include(f.crossing)
			if err := c.poll(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *faceList) crossCircuits() error {
	signs := make([]int8, l.rank+1)
	positive, negative := make([]uint16, l.rank+1), make([]uint16, l.rank+1)
	for s := range bitset.Subsets(l.n, l.rank+1) {
		if err := l.poll(); err != nil {
			return err
		}
		p, m := l.circuit(s, signs)
		if p == 0 || l.fine && min(p, m) == 1 {
			continue
		}
		// The signs cannot be predicted, so this loop has no branch on them.
		p, m = 0, 0
		for i, sign := range signs {
			positive[p], negative[m] = uint16(s[i]), uint16(s[i])
			p, m = p+int(sign+1)>>1, m+int(1-sign)>>1
		}
		plus, minus := positive[:p], negative[:m]
		if err := l.hold(0, 0); err != nil {
			return err
		}
		f := l.find(plus)
		if !l.faces[f].used() {
			continue
		}
		if g := l.find(minus); l.faces[g].used() {
			if len(plus) < l.rank {
				l.cross(f, g)
			}
			if len(minus) < l.rank {
				l.cross(g, f)
			}
		}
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
