package polygon

import (
	"context"
	"fmt"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/triangulate/internal/front"
	"github.com/facetwork/facetwork/triangulate/internal/listindex"
)

// countLayer holds the chains over one area.
type countLayer struct {
	chains listindex.Index
	// ways has for each chain and each column the ways to reach the chain
	// with a last tile that starts in that column.
	ways exact.Vector
}

// entryBytes is about what one column of one chain costs while its number of ways
// is small: 18 bytes, in slices that grow by copying, with as much again for the
// garbage collector.
const entryBytes = 64

// Count returns the number of fine triangulations of a polygon, given all its
// lattice points in reduced coordinates. A polygon that is sure to pass the limits
// is refused before any work.
func Count(ctx context.Context, points [][2]int64, limits front.Limits) (exact.Int, error) {
	p := New(points)
	n := len(p.columns)
	// Some three layers in a row, which are held together, have their share of
	// the chains.
	widest := 3 * p.leastChains() / int64(p.Area()+3)
	if limits.Passed(p.leastChains(), widest*int64(min(n, 1<<10))*entryBytes) {
		return exact.Int{}, fmt.Errorf("%w: the polygon is %d wide, too wide for an exact count", front.ErrBudget, n-1)
	}

	// A tile has area 1 or 2, so three layers are live.
	layers := [3]*countLayer{{ways: make(exact.Vector, n)}, {}, {}}
	current := p.lowerChain()
	layers[0].chains.Add(current)
	layers[0].ways[0] = exact.New(1)
	// upTo[x] is the ways to the current chain whose last tile starts at or
	// left of column x.
	upTo := make(exact.Vector, n)
	lay := func(t tile) {
		ways := upTo[t.right-1]
		if ways.IsZero() {
			return
		}
		l := layers[t.area()]
		i, isNew := l.chains.Add(current)
		if isNew {
			l.ways = append(l.ways, make(exact.Vector, n)...)
		}
		at := i*n + int(t.left)
		l.ways[at] = l.ways[at].Add(ways)
	}

	meter, visited := parallel.Meter{Report: limits.Progress}, int64(0)
	for layers[0].chains.Len()+layers[1].chains.Len() > 0 {
		l := layers[0]
		for i := range l.chains.Len() {
			var sum exact.Int
			for x, ways := range l.ways[i*n : (i+1)*n] {
				if !ways.IsZero() {
					sum = sum.Add(ways)
				}
				upTo[x] = sum
			}
			copy(current, l.chains.List(i))
			p.eachTile(current, lay)
			visited++
			held := len(l.ways) + len(layers[1].ways) + len(layers[2].ways)
			if limits.Passed(visited, int64(held)*bytesPerEntry(sum)) {
				return exact.Int{}, front.ErrBudget
			}
			if visited%1024 == 0 {
				meter.Add(1024)
				if ctx.Err() != nil {
					return exact.Int{}, context.Cause(ctx)
				}
			}
		}
		l.chains.Reset()
		l.ways = l.ways[:0]
		layers = [3]*countLayer{layers[1], layers[2], l}
	}
	// The last chain read covers the most area: it is the upper boundary.
	return upTo[n-1], nil
}

func bytesPerEntry(typical exact.Int) int64 {
	if typical.BitLen() < 64 {
		return entryBytes
	}
	const bigIntBytes = 64 // its header, and the spare words that math/big allocates
	return entryBytes + 2*(bigIntBytes+int64(typical.BitLen()/8))
}
