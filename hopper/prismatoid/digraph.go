package prismatoid

import "slices"

// Digraph is the reduced incidence pattern of Matschke, Santos and Weibel
// (arXiv:1202.4701), by whose lack of 2-cycles they prove a width of 6.
type Digraph struct {
	// Nodes holds the vertices of each base that receive an arc, in increasing order.
	Nodes [2][]int
	// Arcs holds pairs (from, to) of nodes in opposite bases, in increasing order.
	Arcs [][2]int
}

// Digraph draws an arc u → w when a facet of u's base holds u, and w maximises
// that facet's outer normal over the other base; a tie gives an arc to each.
// Vertices that receive no arc are then dropped, with the arcs that leave them.
func (q *Prismatoid) Digraph() Digraph {
	var g Digraph
	facets, bases := q.polytope.Facets(), q.Bases()
	isNode := make([]bool, len(q.polytope.Vertices()))
	for side, base := range bases {
		outside := func(v int) bool { return !slices.Contains(base, v) }
		// The facet across a ridge of the base is that ridge and its maximisers.
		for _, f := range q.polytope.Adjacent()[q.bases[side]] {
			for _, w := range facets[f].Vertices {
				for _, u := range facets[f].Vertices {
					if outside(w) && !outside(u) {
						isNode[w], g.Arcs = true, append(g.Arcs, [2]int{u, w})
					}
				}
			}
		}
	}
	for side, base := range bases {
		g.Nodes[side] = slices.DeleteFunc(slices.Clone(base), func(v int) bool { return !isNode[v] })
	}
	g.Arcs = slices.DeleteFunc(g.Arcs, func(arc [2]int) bool { return !isNode[arc[0]] })
	slices.SortFunc(g.Arcs, compareArcs)
	g.Arcs = slices.Compact(g.Arcs)
	return g
}

func compareArcs(a, b [2]int) int { return slices.Compare(a[:], b[:]) }

// TwoCycles returns the pairs u < w that have an arc each way.
func (g Digraph) TwoCycles() [][2]int {
	var cycles [][2]int
	for _, arc := range g.Arcs {
		if _, back := slices.BinarySearchFunc(g.Arcs, [2]int{arc[1], arc[0]}, compareArcs); back && arc[0] < arc[1] {
			cycles = append(cycles, arc)
		}
	}
	return cycles
}
