package prismatoid

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"

	"github.com/facetwork/facetwork/hopper/rational"
	"github.com/facetwork/facetwork/internal/exact"
)

// ErrNotPrismatoid is returned for a polytope that has no pair of bases.
var ErrNotPrismatoid = errors.New("not a prismatoid: no two parallel facets hold all the vertices")

// Prismatoid is a polytope with a choice of bases. It never changes and is
// safe for concurrent use.
type Prismatoid struct {
	polytope *rational.Polytope
	bases    [2]int // indices of facets
	width    int
}

// New finds the bases of p, in whatever direction they lie. If several pairs
// of facets qualify, as in a cube, it takes the pair of greatest width, and of
// those the one with the earliest facet.
func New(p *rational.Polytope) (*Prismatoid, error) {
	if p == nil {
		return nil, errors.New("the polytope is nil")
	}
	var best *Prismatoid
	for _, bases := range basePairs(p) {
		distance, _ := breadthFirst(p.Adjacent(), bases[0])
		q := &Prismatoid{p, bases, distance[bases[1]]}
		if best == nil || cmp.Or(q.width-best.width, best.bases[0]-bases[0]) > 0 {
			best = q
		}
	}
	if best == nil {
		return nil, ErrNotPrismatoid
	}
	return best, nil
}

func basePairs(p *rational.Polytope) [][2]int {
	var pairs [][2]int
	facets := p.Facets()
	byDirection := make(map[string]int, len(facets))
	for j, f := range facets {
		direction := exact.FromBigs(f.Normal)
		direction.MakePrimitive()
		byDirection[fmt.Sprint(direction)] = j
		direction.Negate()
		if i, ok := byDirection[fmt.Sprint(direction)]; ok && len(facets[i].Vertices)+len(f.Vertices) == len(p.Vertices()) {
			pairs = append(pairs, [2]int{i, j})
		}
	}
	return pairs
}

// breadthFirst returns the distance to each node of a connected graph, and the nodes by distance.
func breadthFirst(graph [][]int, from int) (distance, order []int) {
	distance, order = make([]int, len(graph)), []int{from}
	for i := 0; i < len(order); i++ {
		for _, next := range graph[order[i]] {
			if distance[next] == 0 && next != from {
				distance[next], order = distance[order[i]]+1, append(order, next)
			}
		}
	}
	return distance, order
}

// Polytope returns the polytope.
func (q *Prismatoid) Polytope() *rational.Polytope { return q.polytope }

// Width returns the number of steps from one base to the other, where a step
// crosses a ridge.
func (q *Prismatoid) Width() int { return q.width }

// Bases returns the vertices of each base, as increasing indices into the
// polytope's. The caller must not change them.
func (q *Prismatoid) Bases() [2][]int {
	facets := q.polytope.Facets()
	return [2][]int{facets[q.bases[0]].Vertices, facets[q.bases[1]].Vertices}
}

// Defect returns the number of shortest paths between the bases, from facet to
// adjacent facet.
func (q *Prismatoid) Defect() *big.Int {
	graph := q.polytope.Adjacent()
	depth, order := breadthFirst(graph, q.bases[0])
	paths := make([]big.Int, len(graph))
	paths[q.bases[0]].SetInt64(1)
	for _, f := range order {
		for _, g := range graph[f] {
			if depth[g] == depth[f]+1 {
				paths[g].Add(&paths[g], &paths[f])
			}
		}
	}
	return &paths[q.bases[1]]
}

// ClosestPairs returns the number of pairs, of a neighbour of each base, that a
// shortest path between the bases joins.
func (q *Prismatoid) ClosestPairs() int {
	graph, pairs := q.polytope.Adjacent(), 0
	for _, f := range graph[q.bases[0]] {
		from, _ := breadthFirst(graph, f)
		for _, g := range graph[q.bases[1]] {
			if from[g] == q.Width()-2 {
				pairs++
			}
		}
	}
	return pairs
}
