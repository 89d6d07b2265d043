package normalform

import (
	"math/bits"
	"slices"

	"github.com/facetwork/facetwork/internal/pairing"
)

// narrow is the maximiser's search on bit sets, for a matrix of at most 64 by 64.
//
// A state is the set of the rows not yet fixed, and then a word for each column
// position. At the position where a block starts, that is the set of its columns.
type narrow struct {
	// The matrix has a row for each facet and a column for each vertex.
	rows, columns *[pairing.MaxSize]pairing.Line
	depth, cols   int

	states, next []uint64
	// starts is the set of the positions at which blocks start, the same in every state.
	starts uint64
	// candidates holds for each state the rows that may still be the greatest.
	candidates []uint64
	choices    []choice
}

// A choice is a row to fix in the state at an offset. Rest holds the columns of a
// block on which it is yet to be compared, and key how it compared on the last.
type choice struct {
	state, row int32
	rest, key  uint64
}

// maxChoices leaves very symmetric polytopes to runWide, which enforces the limits.
const maxChoices = 1 << 16

// runNarrow is runWide for an exact table, and many times faster. It returns false if
// there are too many symmetries.
//
// Orders that a symmetry relates stay tied through all the rows. So once every block is
// one column, it asks symmetric whether that holds of the orders that are left.
func (m *maximiser) runNarrow(t *pairing.Table, symmetric func() bool) bool {
	m.rows, m.cols = t.Facets.Len, t.Vertices.Len
	n, size := &m.narrow, m.cols+1
	n.rows, n.columns, n.depth, n.cols = &t.Facets.Lines, &t.Vertices.Lines, t.Depth, m.cols
	n.states = slices.Grow(n.states[:0], size)[:size]
	n.states[0], n.states[1], n.starts = pairing.First(m.rows), pairing.First(m.cols), 1
	asked := 0
	for range m.rows {
		count := len(n.states) / size
		if n.open() == 0 && count != asked {
			m.takeOrders()
			if count == 1 || symmetric() {
				return true
			}
			asked = count
		}
		if count*m.rows > maxChoices {
			return false
		}
		n.chooseRows(n.chooseByColumns())
		n.refine()
	}
	m.takeOrders()
	return true
}

// takeOrders makes an order of each narrow state, whose blocks are single columns.
func (m *maximiser) takeOrders() {
	n, size := &m.narrow, m.cols+1
	count := len(n.states) / size
	cells := count * (m.cols + m.rows)
	m.states = slices.Grow(m.states[:0], cells)[:cells]
	for i := range count {
		order := m.order(i)
		for position, block := range n.states[i*size+1:][:len(order)] {
			order[position] = int32(bits.TrailingZeros64(block))
		}
	}
}

// open returns the starts of the blocks that have several columns.
func (n *narrow) open() uint64 { return n.starts &^ (n.starts>>1 | 1<<(n.cols-1)) }

// chooseByColumns sets the choices to the rows that are greatest on the single columns
// before the first open block, and on that block's greatest entry. One word operation
// tests all the rows of a state. It returns the starts of the blocks left to compare.
func (n *narrow) chooseByColumns() (undecided uint64) {
	size := n.cols + 1
	n.candidates = n.candidates[:0]
	for at := 0; at < len(n.states); at += size {
		n.candidates = append(n.candidates, n.states[at])
	}
	firstOpen := min(bits.TrailingZeros64(n.open()), n.cols)
	left := 2
	for position := 0; position <= min(firstOpen, n.cols-1) && left > 1; position++ {
		left = n.keepHighest(position)
	}
	n.choices = n.choices[:0]
	for i, rows := range n.candidates {
		for ; rows != 0; rows &= rows - 1 {
			n.choices = append(n.choices, choice{state: int32(i * size), row: int32(bits.TrailingZeros64(rows))})
		}
	}
	return n.starts &^ pairing.First(firstOpen)
}

// keepHighest keeps the candidates that have the greatest entry in a block, and counts them.
func (n *narrow) keepHighest(start int) (left int) {
	var best uint64
	for i, rows := range n.candidates {
		var highest, holders uint64
		for block := n.states[i*(n.cols+1)+1+start]; block != 0; block &= block - 1 {
			entry, at := n.columns[bits.TrailingZeros64(block)%pairing.MaxSize].Greatest(rows, n.depth)
			if entry > highest {
				holders = 0
			}
			if entry < highest {
				at = 0
			}
			highest, holders = max(highest, entry), holders|at
		}
		if highest > best {
			clear(n.candidates[:i])
			best, left = highest, 0
		}
		if highest < best {
			holders = 0
		}
		n.candidates[i] = holders
		left += bits.OnesCount64(holders)
	}
	return left
}

// chooseRows keeps the choices whose rows, sorted within some blocks, are greatest. It
// compares a run of equal entries at a time: by their value, and then by their number.
func (n *narrow) chooseRows(starts uint64) {
	choices := n.choices
	for ; starts != 0 && len(choices) > 1; starts &= starts - 1 {
		blocks := n.states[1+bits.TrailingZeros64(starts):]
		for i := range choices {
			choices[i].rest = blocks[choices[i].state]
		}
		for len(choices) > 1 && choices[0].rest != 0 {
			var best uint64
			for i := range choices {
				c := &choices[i]
				entry, run := n.rows[c.row%pairing.MaxSize].Greatest(c.rest, n.depth)
				c.rest, c.key = c.rest&^run, entry<<8|uint64(bits.OnesCount64(run))
				best = max(best, c.key)
			}
			kept := 0
			for _, c := range choices { // without branches, which would be unpredictable
				choices[kept] = c
				kept += int((best - c.key - 1) >> 63)
			}
			choices = choices[:kept]
		}
	}
	n.choices = choices
}

// refine makes each choice a state, with its blocks split by the row's entries.
func (n *narrow) refine() {
	open, size := n.open(), n.cols+1
	if len(n.choices) > 1 || len(n.states) > size {
		n.next = n.next[:0]
		for _, c := range n.choices {
			n.next = append(n.next, n.states[c.state:][:size]...)
		}
		n.states, n.next = n.next, n.states
	}
	for i, c := range n.choices {
		state := n.states[i*size:][:size]
		state[0] &^= 1 << c.row
		n.starts |= split(state[1:], open, &n.rows[c.row%pairing.MaxSize], n.depth)
	}
}

// split cuts the open blocks into runs of equal entries of a row, the greatest first,
// and returns where the runs start.
func split(blocks []uint64, open uint64, row *pairing.Line, depth int) (starts uint64) {
	for open != 0 {
		// One loop takes the next run of any block, so that it has no other branch.
		position := bits.TrailingZeros64(open)
		_, run := row.Greatest(blocks[position], depth)
		rest, next := blocks[position]&^run, position+bits.OnesCount64(run)
		open &= open - 1
		starts |= 1 << (position & 63)
		if rest != 0 {
			blocks[position], blocks[next] = run, rest
			open |= 1 << (next & 63)
		}
	}
	return starts
}
