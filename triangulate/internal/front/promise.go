package front

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/facetwork/facetwork/internal/bitset"
)

// The logarithm of the number of ways to finish a cell grows about as the square root
// of the number of its simplices that are still free. The slope is fitted to exact
// numbers of completions, on facets of 4-polytopes.
const completionSlope = 0.35

// thin keeps the options of a layer in proportion to their weights times their likely
// numbers of completions. A bad guess of those costs variance, not bias.
func (b *Beam) thin(l *beamLayer, width int, random *rand.Rand) {
	b.promise = b.promise[:0]
	for i := range l.weights {
		first, blocked := l.fronts.List(i)[0], l.blockedBy(int32(i), b.words)
		cells := b.cells[b.sides[first].cell:]
		free, later := cells[0].free(blocked), 0.0
		for k := 1; k < len(cells); k++ {
			later += math.Sqrt(float64(cells[k].free(blocked)))
		}
		for at := len(b.promise); at < len(b.options) && int(b.options[at].front) == i; at++ {
			left := free - b.newlyBlocked(b.options[at].simplex, first, blocked)
			b.promise = append(b.promise, math.Sqrt(float64(left))+later)
		}
	}
	reference := b.promise[0]
	for i, roots := range b.promise {
		b.promise[i] = math.Exp(completionSlope * (roots - reference))
		b.weights[i] *= b.promise[i]
	}
	Thin(b.weights, width, random)
	for i, promise := range b.promise {
		b.weights[i] /= promise
	}
}

// free counts the simplices of the cell that are not blocked.
func (c *cell) free(blocked bitset.Set) int {
	first, last := uint(c.firstSimplex), uint(c.endSimplex-1)
	words := blocked[first/64 : last/64+1]
	before, after := ^words[0]&(1<<(first%64)-1), ^words[len(words)-1]>>1>>(last%64)
	return 64*len(words) - words.Len() - bits.OnesCount64(before) - bits.OnesCount64(after)
}

// newlyBlocked counts the free simplices of its cell that cross a simplex on the given side.
// It looks at three of its other sides, which up to rank 4 is all of them.
func (t *Table) newlyBlocked(s int32, on uint16, blocked bitset.Set) int {
	own := t.sides[on].crossing
	rows, n := [3]bitset.Set{own, own, own}, 0
	for _, side := range t.sidesOf[s] {
		if side != on && n < len(rows) {
			rows[n] = t.sides[side].crossing
			n++
		}
	}
	blocked = blocked[t.sides[on].firstWord:][:len(own)]
	x, y, z, count := rows[0][:len(own)], rows[1][:len(own)], rows[2][:len(own)], 0
	for i, word := range blocked {
		count += bits.OnesCount64((x[i] | y[i] | z[i]) &^ word)
	}
	return count
}
