package rational

import (
	"encoding/binary"
	"slices"
)

// Adjacent returns the facet-ridge graph: for each facet, in increasing order,
// those that share a ridge with it.
func (p *Polytope) Adjacent() [][]int { return p.adjacent() }

// Edges returns the vertex-edge graph: for each vertex, in increasing order,
// those that share an edge with it.
func (p *Polytope) Edges() [][]int { return p.edges() }

func (p *Polytope) facetVertices() [][]int {
	out := make([][]int, len(p.facets))
	for i, f := range p.facets {
		out[i] = f.Vertices
	}
	return out
}

func (p *Polytope) vertexFacets() [][]int {
	out := make([][]int, len(p.vertices))
	for i, f := range p.facets {
		for _, v := range f.Vertices {
			out[v] = append(out[v], i)
		}
	}
	return out
}

// graph joins two facets when they meet in a maximal proper face of either.
// members lists the vertices of each facet and holders the facets of each
// vertex; with the two exchanged, the result is the graph of the polar.
func graph(members, holders [][]int, dim int) [][]int {
	if dim == 1 {
		return [][]int{{1}, {0}}
	}
	if !slices.ContainsFunc(members, func(own []int) bool { return len(own) != dim }) {
		return simplicialGraph(members)
	}
	out := make([][]int, len(members))
	shared := make([]int32, len(members))
	var near []int
	for i, own := range members {
		clear(shared)
		near = near[:0]
		for _, v := range own {
			for _, j := range holders[v] {
				if shared[j]++; int(shared[j]) == dim-1 && j != i {
					near = append(near, j)
				}
			}
		}
		slices.Sort(near)
		for _, j := range near {
			// Any dim-1 vertices of a simplex are a ridge.
			if len(own) == dim || len(members[j]) == dim || !slices.ContainsFunc(near, func(k int) bool {
				return shared[k] > shared[j] && holdsCommon(members[k], own, members[j])
			}) {
				out[i] = append(out[i], j)
			}
		}
	}
	return out
}

// simplicialGraph is graph in linear time, where each ridge is a facet less one vertex.
func simplicialGraph(members [][]int) [][]int {
	out := make([][]int, len(members))
	// open has the first facet of each ridge whose second is yet to come.
	open := map[string]int{}
	var ridge []byte
	for i, own := range members {
		for omitted := range own {
			ridge = ridge[:0]
			for k, v := range own {
				if k != omitted {
					ridge = binary.AppendUvarint(ridge, uint64(v))
				}
			}
			if j, ok := open[string(ridge)]; ok {
				out[i], out[j] = append(out[i], j), append(out[j], i)
				delete(open, string(ridge))
			} else {
				open[string(ridge)] = i
			}
		}
		slices.Sort(out[i])
	}
	return out
}

// holdsCommon reports whether the sorted list c has all that a and b share.
func holdsCommon(c, a, b []int) bool {
	for _, v := range a {
		if _, inB := slices.BinarySearch(b, v); inB {
			if _, inC := slices.BinarySearch(c, v); !inC {
				return false
			}
		}
	}
	return true
}
