package lattice

import (
	"context"
	"math"
	"math/bits"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
)

// pointCounts holds the number of lattice points, and those that Batyrev's formulas ask for.
type pointCounts struct {
	points int64
	// inFacets counts the points interior to facets. pieces counts each point interior to
	// a ridge once for each lattice point between the two facets' normals.
	inFacets, pieces int64
	// inFaces counts, in dimension 5, the points interior to each face of dimension 2.
	inFaces map[face]int64
}

// A face is named by the sets of its vertices and of the facets through it.
type face struct{ vertices, facets uint64 }

// countByLines returns nil if the polytope does not suit a [lineScan], if its box has more lines
// than given, or if ctx has ended.
func (p *Polytope) countByLines(ctx context.Context, maxLines float64) *pointCounts {
	if known := p.counts.Load(); known != nil {
		return known
	}
	s := p.newLineScan()
	if s == nil {
		return nil
	}
	defer lineScans.Put(s)
	if !s.compact() || s.boxLines() > maxLines {
		return nil
	}
	t := new(pointCounts)
	done := s.run(ctx, func(l line) bool {
		if l.low == l.high {
			t.add(s, l.atLow|l.atHigh, 1)
			return true
		}
		t.add(s, l.atLow, 1)
		t.add(s, l.atHigh, 1)
		t.add(s, l.along, l.high-l.low-1)
		return t.points <= MaxCount
	})
	if !done || t.points > MaxCount {
		return nil
	}
	p.counts.Store(t)
	return t
}

// add counts points that are on exactly the given facets.
func (t *pointCounts) add(s *lineScan, facets uint64, points int64) {
	t.points += points
	switch count := bits.OnesCount64(facets); {
	case count == 0 || points == 0:
	case count == 1:
		t.inFacets += points
	case count == 2:
		t.pieces = min(t.pieces+points*s.between(facets), MaxCount)
	case s.dim == 5:
		f := face{vertices: math.MaxUint64, facets: facets}
		for ; facets != 0; facets &= facets - 1 {
			f.vertices &= s.shadows[s.dim-1].vertices[bits.TrailingZeros64(facets)]
		}
		// Three facets meet in at most dimension 2, and three vertices span at least that.
		if bits.OnesCount64(f.vertices) < 3 {
			return
		}
		if t.inFaces == nil {
			t.inFaces = map[face]int64{}
		}
		t.inFaces[f] += points
	}
}

// pairFaces sums over the 2-faces their interior points times those of the dual face. The
// reflexive polytopes of dimension 5 have too few points for that to overflow.
func (t *pointCounts) pairFaces(dual *pointCounts) (sum int64) {
	for f, points := range t.inFaces {
		sum += points * dual.inFaces[face{vertices: f.facets, facets: f.vertices}]
	}
	return sum
}

// between returns the number of lattice points between the rows of two facets.
func (s *lineScan) between(facets uint64) int64 {
	first, second := s.row(bits.TrailingZeros64(facets)), s.row(bits.Len64(facets)-1)
	var length int64
	for j := 0; j < len(first) && length != 1; j++ {
		length = exact.SmallGCD(length, first[j]-second[j])
	}
	return length - 1
}

// fewLines is the size of a box that is scanned sooner than made smaller.
const fewLines = 128

// compact changes the basis so that the lines are few and long, and reports whether the
// numbers stay in range. It takes from each coordinate multiples of the others as long as
// that narrows the spread of the vertices, and puts the widest last. Floats only choose
// the multiples.
func (s *lineScan) compact() bool {
	if s.boxLines() <= fewLines {
		return true
	}
	d, rows := s.dim, s.shadows[s.dim-1].rows
	s.spread = s.covariances(s.spread[:0])
	spread := s.spread
	const maxSweeps = 64
	for sweep, changed := 0, true; changed && sweep < maxSweeps; sweep++ {
		changed = false
		for i := range d {
			for j := range d {
				if i == j || math.Abs(spread[i*d+j]) <= 0.51*spread[j*d+j] {
					continue
				}
				q := math.Round(spread[i*d+j] / spread[j*d+j])
				if !(math.Abs(q) < 1<<hull.InputBits) ||
					!addColumn(s.vertices, d, i, j, -int64(q), hull.InputBits) ||
					!addColumn(rows, d+1, j, i, int64(q), hull.NormalBits) {
					return false
				}
				for c := range d {
					spread[i*d+c] -= q * spread[j*d+c]
				}
				for r := range d {
					spread[r*d+i] -= q * spread[r*d+j]
				}
				changed = true
			}
		}
	}
	widest := 0
	for j := range d {
		if spread[j*d+j] > spread[widest*d+widest] {
			widest = j
		}
	}
	swapColumns(s.vertices, d, widest, d-1)
	swapColumns(rows, d+1, widest, d-1)
	return true
}

// covariances appends those of the vertices' coordinates, times the square of their number.
func (s *lineScan) covariances(out []float64) []float64 {
	d := s.dim
	for i := range d {
		for j := range d {
			if j < i {
				out = append(out, out[j*d+i])
				continue
			}
			var first, second, product int64
			for at := 0; at < len(s.vertices); at += d {
				x, y := s.vertices[at+i], s.vertices[at+j]
				first, second, product = first+x, second+y, product+x*y
			}
			out = append(out, float64(int64(len(s.vertices)/d)*product-first*second))
		}
	}
	return out
}

// addColumn adds q times one column to another, and reports whether that stays within 2^size.
func addColumn(m []int64, width, to, from int, q int64, size uint) bool {
	var all int64
	for at := 0; at < len(m); at += width {
		m[at+to] += q * m[at+from]
		all |= m[at+to] + 1<<size
	}
	return all>>(size+1) == 0
}

func swapColumns(m []int64, width, i, j int) {
	for at := 0; at < len(m); at += width {
		m[at+i], m[at+j] = m[at+j], m[at+i]
	}
}
