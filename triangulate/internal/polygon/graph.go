package polygon

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/facetwork/facetwork/triangulate/internal/front"
	"github.com/facetwork/facetwork/triangulate/internal/listindex"
)

// Graph is the transfer matrix kept whole, or a random part of it, to draw
// triangulations from. It is immutable.
type Graph struct {
	// Ln is the natural logarithm of the number of fine triangulations, or of an
	// unbiased estimate if chains were left out. It is -Inf if none was completed.
	Ln float64
	// moves[first[i]:first[i+1]] lead to chain i. Chain 0 is the lower boundary,
	// and the last is the upper.
	moves []move
	first []int32
}

// move lays a tile on a chain.
type move struct {
	// weight is the ways to reach that chain after which the tile may be laid,
	// halved for each triangle, which keeps it in the range of a float.
	weight float64
	from   int32
	tile
}

// graphLayer holds the chains over one area, as a countLayer does, with a linked
// list of the moves to each.
type graphLayer struct {
	chains listindex.Index
	ways   []float64
	last   []int32 // of each chain, or -1
	moves  []linkedMove
}

type linkedMove struct {
	move
	previous int32
}

func (l *graphLayer) add(c chain) int {
	i, isNew := l.chains.Add(c)
	if isNew {
		l.ways, l.last = append(l.ways, make([]float64, len(c))...), append(l.last, -1)
	}
	return i
}

// MostChains is an upper bound on the chains of a whole [Graph].
func (p *Polygon) MostChains() float64 {
	product := 1.0
	for x, c := range p.columns {
		if x == 0 || x == len(p.columns)-1 {
			product *= float64(c.size())
		} else {
			product *= float64(c.size() + 1)
		}
	}
	return product
}

// NewGraph keeps about width chains of each area, chosen at random and reweighted
// so that every triangulation has expected weight 1. A width of 0 keeps all.
func (p *Polygon) NewGraph(ctx context.Context, width int, random *rand.Rand) (*Graph, error) {
	g, n, area := &Graph{Ln: math.Inf(-1), first: []int32{0}}, len(p.columns), p.Area()
	layers := [3]*graphLayer{{}, {}, {}}
	current, upTo := p.lowerChain(), make([]float64, n)
	layers[0].add(current)
	layers[0].ways[0] = 1
	lay := func(t tile) {
		weight := upTo[t.right-1] / float64(2*t.area())
		if weight == 0 {
			return
		}
		l := layers[t.area()]
		i := l.add(current)
		l.ways[i*n+int(t.left)] += weight
		l.moves = append(l.moves, linkedMove{move{weight, int32(len(g.first) - 2), t}, l.last[i]})
		l.last[i] = int32(len(l.moves) - 1)
	}
	thinner := thinner{Polygon: p, width: width, random: random}
	for covered := 0; covered <= area; covered++ {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		l := layers[0]
		for i, factor := range thinner.factors(l) {
			if factor == 0 {
				continue
			}
			for k := l.last[i]; k >= 0; k = l.moves[k].previous {
				g.moves = append(g.moves, l.moves[k].move)
			}
			g.first = append(g.first, int32(len(g.moves)))
			sum := 0.0
			for x, ways := range l.ways[i*n : (i+1)*n] {
				sum += ways * factor
				upTo[x] = sum
			}
			if covered == area {
				g.Ln = math.Log(sum) + float64(area)*math.Ln2
			}
			copy(current, l.chains.List(i))
			p.eachTile(current, lay)
		}
		l.chains.Reset()
		l.ways, l.last, l.moves = l.ways[:0], l.last[:0], l.moves[:0]
		layers = [3]*graphLayer{layers[1], layers[2], l}
	}
	return g, nil
}

// AppendDraw appends the triangles of a triangulation drawn by weight, which in a
// whole graph is uniformly. The graph must hold one.
func (g *Graph) AppendDraw(triangles []Triangle, random *rand.Rand) []Triangle {
	// Going back, each tile starts left of the right end of the one after it.
	for at, limit := int32(len(g.first)-2), uint16(math.MaxUint16); at > 0; {
		moves, total := g.moves[g.first[at]:g.first[at+1]], 0.0
		for _, m := range moves {
			if m.left < limit {
				total += m.weight
			}
		}
		var chosen move
		rest := total * random.Float64()
		for _, m := range moves {
			if m.left < limit && rest >= 0 {
				chosen, rest = m, rest-m.weight
			}
		}
		triangles = chosen.appendTriangles(triangles)
		at, limit = chosen.from, chosen.right
	}
	return triangles
}

// thinner chooses the chains to keep.
type thinner struct {
	*Polygon
	width  int
	random *rand.Rand

	before, after []float64
	// lnFactorials has ln (k/2)! at k.
	lnFactorials []float64
}

// factors returns for each chain 0 to drop it, or what to multiply its ways by.
func (t *thinner) factors(l *graphLayer) []float64 {
	n, count := len(t.columns), l.chains.Len()
	t.before, t.after = t.before[:0], t.after[:0]
	if t.width == 0 || count <= t.width {
		for range count {
			t.after = append(t.after, 1)
		}
		return t.after
	}
	top := math.Inf(-1)
	for i := range count {
		t.before = append(t.before, t.lnCompletions(l.chains.List(i)))
		top = max(top, t.before[i])
	}
	for i, ln := range t.before {
		// Each strip left of the last tile has lost about half its completions.
		ways := 0.0
		for x := n - 1; x >= 0; x-- {
			ways = ways/2 + l.ways[i*n+x]
		}
		t.before[i] = ways * math.Exp(ln-top)
	}
	t.after = append(t.after, t.before...)
	front.Thin(t.after, t.width, t.random)
	for i, weight := range t.after {
		if weight > 0 {
			t.after[i] /= t.before[i]
		}
	}
	return t.after
}

// lnCompletions guesses the logarithm of the number of ways to finish over a chain,
// as if every column stayed a line of edges. A bad guess costs variance, not bias.
func (t *thinner) lnCompletions(c chain) float64 {
	ln, before := 0.0, 0
	for a, x := 0, 0; x < len(c); x++ {
		b := x
		for c[b] == 0 {
			b++
		}
		y := float64(t.columns[b].low + int64(c[b]))
		if b == x {
			a = x
		} else {
			start := float64(t.columns[a].low + int64(c[a]))
			y = start + (y-start)*float64(x-a)/float64(b-a)
		}
		halfSteps := 0
		if t.columns[x].size() > 0 {
			halfSteps = max(int(2*(float64(t.columns[x].high+1)-y)), 0)
		}
		ln += t.lnFactorial(before+halfSteps) - t.lnFactorial(before) - t.lnFactorial(halfSteps)
		before = halfSteps
	}
	return ln
}

func (t *thinner) lnFactorial(halves int) float64 {
	for len(t.lnFactorials) <= halves {
		ln, _ := math.Lgamma(float64(len(t.lnFactorials))/2 + 1)
		t.lnFactorials = append(t.lnFactorials, ln)
	}
	return t.lnFactorials[halves]
}
