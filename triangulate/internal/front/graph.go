package front

import (
	"context"
	"encoding/binary"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/triangulate/internal/listindex"
)

// Graph keeps every front with its moves and its number of completions. A path
// through it is a triangulation, so triangulations can be numbered. It is
// immutable.
type Graph struct {
	nodes     [][]node // by layer
	moves     chunks[edge]
	simplices chunks[int32]
}

type node struct {
	first, end  int32 // its moves
	completions exact.Int
}

type edge struct {
	layer, node int32 // layer is -1 for a move that completes
	first, end  int32 // its simplices
}

// The bytes of the parts of a graph. A front in an index has its sides and a fixed part,
// in lists that are there twice while they grow.
const (
	nodeBytes, edgeBytes, simplexBytes = 24, 16, 4
	indexedSideBytes, indexedBytes     = 5, 56
)

// NewGraph builds the graph of all fronts.
func (t *Table) NewGraph(ctx context.Context, limits Limits) (*Graph, error) {
	b := graphBuilder{Graph: new(Graph), limits: limits, meter: parallel.Meter{Report: limits.Progress}, bytes: t.bytes}
	b.layers = make([]indexedLayer, 1)
	b.layers[0].Add(nil)
	st := t.newStepper()
	for layer := 0; layer < len(b.layers); layer++ {
		if err := b.expand(ctx, st, layer); err != nil {
			return nil, err
		}
	}
	if err := b.countCompletions(ctx); err != nil {
		return nil, err
	}
	return b.Graph, nil
}

type graphBuilder struct {
	*Graph
	layers        []indexedLayer
	limits        Limits
	meter         parallel.Meter
	fronts, bytes int64
}

// indexedLayer numbers the fronts of a layer until they have been expanded.
type indexedLayer struct {
	listindex.Index
	bytes int64
}

func (b *graphBuilder) expand(ctx context.Context, st *stepper, layer int) error {
	nodes := make([]node, b.layers[layer].Len())
	for i := range nodes {
		b.fronts++
		if b.limits.Passed(b.fronts, b.bytes) || b.simplices.length > 1<<30 {
			return ErrBudget
		}
		if b.fronts%tickFronts == 0 {
			b.meter.Add(tickFronts)
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
		}
		nodes[i].first = int32(b.moves.length)
		for st.from(b.layers[layer].List(i)); st.next(); {
			b.addMove(layer, &st.move)
		}
		nodes[i].end = int32(b.moves.length)
	}
	b.bytes -= b.layers[layer].bytes
	b.nodes, b.layers[layer] = append(b.nodes, nodes), indexedLayer{}
	return nil
}

func (b *graphBuilder) addMove(layer int, m *move) {
	e := edge{layer: -1, first: int32(b.simplices.length), end: int32(b.simplices.length + len(m.simplices))}
	to := layer + m.weight
	if len(m.front) > 0 {
		for len(b.layers) <= to {
			b.layers = append(b.layers, indexedLayer{})
		}
		at, isNew := b.layers[to].Add(m.front)
		e.layer, e.node = int32(to), int32(at)
		if isNew {
			indexed := int64(indexedBytes + indexedSideBytes*len(m.front))
			b.layers[to].bytes += indexed
			b.bytes += indexed + nodeBytes
		}
	}
	b.moves.append(e)
	for _, s := range m.simplices {
		b.simplices.append(s)
	}
	b.bytes += int64(edgeBytes + simplexBytes*len(m.simplices))
}

func (b *graphBuilder) countCompletions(ctx context.Context) error {
	const bigBytes = 80 // besides its digits
	poll := poller(ctx)
	for _, nodes := range slices.Backward(b.nodes) {
		for i, n := range nodes {
			for at := n.first; at < n.end; at++ {
				nodes[i].completions = nodes[i].completions.Add(b.completions(b.moves.at(at)))
			}
			if bits := nodes[i].completions.BitLen(); bits > 63 {
				b.bytes += int64(bigBytes + bits/8)
			}
			if b.limits.Passed(0, b.bytes) {
				return ErrBudget
			}
			if err := poll(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *Graph) completions(e edge) exact.Int {
	if e.layer < 0 {
		return exact.New(1)
	}
	return g.nodes[e.layer][e.node].completions
}

// Count returns the number of triangulations.
func (g *Graph) Count() exact.Int { return g.nodes[0][0].completions }

// Unrank returns triangulation number rank, from 0 to Count-1.
func (g *Graph) Unrank(rank exact.Int) []int32 {
	var simplices []int32
	for at := g.nodes[0][0].first; ; {
		e := g.moves.at(at)
		if below := g.completions(e); rank.Cmp(below) >= 0 {
			rank, at = rank.Sub(below), at+1
			continue
		}
		for s := e.first; s < e.end; s++ {
			simplices = append(simplices, g.simplices.at(s))
		}
		if e.layer < 0 {
			return simplices
		}
		at = g.nodes[e.layer][e.node].first
	}
}

// Draw returns an exactly uniform triangulation. There must be one.
func (g *Graph) Draw(random *rand.Rand) []int32 {
	count := g.Count()
	for {
		var bytes []byte
		for 8*len(bytes) < count.BitLen() {
			bytes = binary.BigEndian.AppendUint64(bytes, random.Uint64())
		}
		z := new(big.Int).SetBytes(bytes)
		if rank := exact.FromBig(z.Rsh(z, uint(8*len(bytes)-count.BitLen()))); rank.Cmp(count) < 0 {
			return g.Unrank(rank)
		}
	}
}
