package polygon

import "math"

// chain is a path across the polygon from left to right. It has for each column 0,
// or 1 plus the height of its vertex over the column's lowest point.
type chain = []uint16

// tile is a triangle with no vertical edge, or a vertical edge with the one or two
// triangles beside it.
type tile struct {
	// left and right are the columns of its ends.
	left, right uint16
	// corners are the triangles (0, 1, 2) and (2, 3, 0), of which the second is
	// absent if corner 3 is negative.
	corners [4]int16
}

func (t tile) area() int {
	if t.corners[3] < 0 {
		return 1
	}
	return 2
}

func (t tile) appendTriangles(list []Triangle) []Triangle {
	a, b, c, d := int(t.corners[0]), int(t.corners[1]), int(t.corners[2]), int(t.corners[3])
	list = append(list, Triangle{a, b, c})
	if d >= 0 {
		list = append(list, Triangle{c, d, a})
	}
	return list
}

func (p *Polygon) lowerChain() chain {
	lower := make(chain, len(p.columns))
	for _, v := range p.side(1) {
		lower[p.points[v].x] = 1
	}
	return lower
}

// leastChains is a lower bound on the number of chains: any one point of each
// column makes one.
func (p *Polygon) leastChains() int64 {
	product := 1.0
	for _, c := range p.columns {
		product *= float64(max(c.size(), 1))
	}
	return int64(min(product, math.MaxInt64/(1<<20)))
}

// eachTile lays each tile that fits on the chain. During a call of lay the chain is
// the one over that tile.
func (p *Polygon) eachTile(on chain, lay func(tile)) {
	last := len(on) - 1
	at := func(x int) point { return point{int64(x), p.columns[x].low + int64(on[x]) - 1} }
	index := func(x int) int16 { return int16(p.columns[x].points[on[x]-1]) }
	for a, b := -1, 0; b <= last; {
		c := b + 1
		for c <= last && on[c] == 0 {
			c++
		}
		vertex := index(b)
		// Raise the vertex by a vertical edge and the triangles beside it.
		if a == b-1 && c == b+1 && at(b).y < p.columns[b].high {
			on[b]++
			t := tile{left: uint16(max(a, 0)), right: uint16(min(c, last))}
			switch {
			case a < 0:
				t.corners = [4]int16{vertex, index(c), index(b), -1}
			case c > last:
				t.corners = [4]int16{index(b), index(a), vertex, -1}
			default:
				t.corners = [4]int16{vertex, index(c), index(b), index(a)}
			}
			lay(t)
			on[b]--
		}
		// Fill the valley at the vertex.
		if a >= 0 && c <= last && turn(at(a), at(b), at(c)) == 1 {
			height := on[b]
			on[b] = 0
			lay(tile{uint16(a), uint16(c), [4]int16{index(a), vertex, index(c), -1}})
			on[b] = height
		}
		// Put on the next edge the one unimodular triangle whose apex is over it.
		for x := b + 1; x < c && c <= last; x++ {
			rise, run := int64(x-b)*(at(c).y-at(b).y)+1, int64(c-b)
			y := at(b).y + rise/run
			if rise%run == 0 && p.columns[x].low <= y && y <= p.columns[x].high {
				on[x] = uint16(y - p.columns[x].low + 1)
				lay(tile{uint16(b), uint16(c), [4]int16{vertex, index(c), index(x), -1}})
				on[x] = 0
			}
		}
		a, b = b, c
	}
}
