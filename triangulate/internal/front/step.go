package front

import (
	"slices"

	"github.com/facetwork/facetwork/internal/bitset"
)

// move is one way to go on from a front: a choice, and all that it forces.
type move struct {
	front     []uint16 // empty if the triangulation is complete
	simplices []int32
	weight    int
	// blocked has the simplices that cross the front, and perhaps some behind it.
	blocked bitset.Set
}

// stepper lists the moves from a front. Its fields are reused by each move.
type stepper struct {
	*Table
	move
	// parent is the front that the moves start from, and base what it blocks. Its
	// first sides, up to near, are in the cell that is being filled.
	parent  []uint16
	near    int
	base    bitset.Set
	choices []int32
	own     bitset.Set // memory for base
	// active has the sides that have been open in that cell during the move. A side
	// stays there when it is covered, and only its state changes. waiting has the
	// open sides of later cells, in order.
	active, waiting []uint16
	state           []sideState
	// hasty leaves the parent's sides unchecked until their turn comes. Fewer fronts then
	// merge, which matters little to a beam that drops most of them.
	hasty bool
}

type sideState struct {
	open     uint8
	opposite uint16
	// watch holds two candidates that were free when last looked for. While
	// they still are, the side is neither forced nor dead.
	watch [2]int32
}

func (t *Table) newStepper() *stepper {
	state := make([]sideState, len(t.sides))
	for i := range state {
		// The simplex after the last is always blocked.
		state[i].watch = [2]int32{int32(t.NumSimplices()), int32(t.NumSimplices())}
		state[i].opposite = t.sides[i].opposite
		copy(state[i].watch[:], t.sides[i].candidates)
	}
	return (&stepper{Table: t, state: state}).sibling()
}

// sibling returns another stepper for the same goroutine.
func (st *stepper) sibling() *stepper {
	sets := bitset.Many(2, 64*st.words)
	return &stepper{Table: st.Table, state: st.state, own: sets[0], move: move{blocked: sets[1]}}
}

// firstFront asks for the generic point of the first cell to be covered.
var firstFront = []uint16{0}

// from starts on a front, which must stay unchanged while its moves are read.
// The empty front stands for the start, when nothing is placed.
func (st *stepper) from(front []uint16) {
	if len(front) == 0 {
		front = firstFront
	}
	st.resume(front, st.own)
	clear(st.base)
	st.base.Add(st.NumSimplices())
	first := &st.sides[front[0]]
	base := st.base[first.firstWord:][:len(first.crossing)]
	for range st.near / 4 {
		a, b := st.sides[front[0]].crossing[:len(base)], st.sides[front[1]].crossing[:len(base)]
		c, d := st.sides[front[2]].crossing[:len(base)], st.sides[front[3]].crossing[:len(base)]
		for i := range base {
			base[i] |= a[i] | b[i] | c[i] | d[i]
		}
		front = front[4:]
	}
	for _, i := range front {
		st.sides[i].block(st.base)
	}
}

func (s *side) block(blocked bitset.Set) { blocked[s.firstWord:][:len(s.crossing)].Include(s.crossing) }

// resume is from for a front that a move has left, with what that move blocked.
func (st *stepper) resume(front []uint16, blocked bitset.Set) {
	first := &st.sides[front[0]]
	st.parent, st.base, st.choices = front, blocked, first.candidates
	st.near, _ = slices.BinarySearch(front, st.cells[first.cell].endSide)
}

// next advances to the next move and reports whether there is one.
func (st *stepper) next() bool {
	for len(st.choices) > 0 {
		s := st.choices[0]
		st.choices = st.choices[1:]
		if !st.base.Has(int(s)) && st.follow(s) {
			return true
		}
	}
	return false
}

// follow places s and then whatever is forced, going on to the next cell when one is
// full. It reports false at a dead end.
func (st *stepper) follow(s int32) bool {
	st.simplices, st.move.weight = st.simplices[:0], 0
	copy(st.blocked, st.base)
	cell, sorted := int(st.sides[st.parent[0]].cell), st.near
	st.activate(st.parent[:sorted])
	st.waiting = append(st.waiting[:0], st.parent[sorted:]...)
	st.place(s, st.cells[cell].endSide)
	for {
		alive := st.force(sorted, st.cells[cell].endSide)
		st.collect(sorted)
		cell++
		if !alive || len(st.front) > 0 || cell == len(st.cells) {
			st.front = append(st.front, st.waiting...)
			return alive
		}
		if st.cells[cell].isolated {
			st.waiting = slices.Insert(st.waiting, 0, st.cells[cell].firstSide)
		}
		sorted, _ = slices.BinarySearch(st.waiting, st.cells[cell].endSide)
		st.activate(st.waiting[:sorted])
		st.waiting = slices.Delete(st.waiting, 0, sorted)
	}
}

func (st *stepper) activate(sides []uint16) {
	st.active = append(st.active[:0], sides...)
	for _, side := range sides {
		st.state[side].open = 1
	}
}

// force covers each active side that has a single free candidate, and reports false if
// one has none. New sides are the likeliest to be forced, so it goes round the list from
// them, until it has been all the way round without placing anything.
func (st *stepper) force(at int, endSide uint16) bool {
	state, blocked, active := st.state, st.blocked, st.active
	for left := len(active); left > 0; at, left = at+1, left-1 {
		if at >= len(active) {
			if st.hasty {
				break
			}
			at = 0
		}
		w := &state[active[at]]
		a, b := uint32(w.watch[0]), uint32(w.watch[1])
		if (blocked[a/64]>>(a%64)|blocked[b/64]>>(b%64))&uint64(w.open) == 0 {
			continue
		}
		free := uint64(0)
		var found [2]int32
		for _, c := range st.sides[active[at]].candidates {
			found[free&1] = c
			free += ^blocked[uint32(c)/64] >> (uint32(c) % 64) & 1
			if free == 2 {
				break
			}
		}
		switch free {
		case 0:
			return false
		case 1:
			st.place(found[0], endSide)
			active = st.active
			left = len(active)
		default:
			w.watch = found
		}
	}
	return true
}

// place covers each side of s that is open, and opens the opposite of the rest.
func (st *stepper) place(s int32, endSide uint16) {
	st.simplices = append(st.simplices, s)
	st.move.weight += int(st.Table.weight[s])
	if len(st.active)+st.rank >= cap(st.active) {
		st.active = slices.Grow(st.active, st.rank+1)
	}
	state, n := st.state, len(st.active)
	// Whether a side is open cannot be predicted, so this loop has no branch on it.
	active := st.active[:n+len(st.sidesOf[s])]
	old := n
	for _, side := range st.sidesOf[s] {
		own := &state[side]
		opens := own.open ^ 1
		state[own.opposite].open, own.open = opens, 0
		active[n] = own.opposite
		n += int(opens)
	}
	for _, side := range active[old:n] {
		st.sides[side].block(st.blocked)
		if side < endSide {
			active[old] = side
			old++
			continue
		}
		state[side].open, st.waiting = 0, append(st.waiting, side)
		insertLast(st.waiting)
	}
	st.active = st.active[:old]
}

// collect moves the open sides to the front, in order. The first active ones are sorted.
func (st *stepper) collect(sorted int) {
	front, n := append(st.front[:0], st.active...), 0
	kept := 0
	for i, side := range st.active {
		front[n] = side
		n += int(st.state[side].open)
		st.state[side].open = 0
		if i < sorted {
			kept = n
		}
	}
	for i := kept; i < n; i++ {
		insertLast(front[:i+1])
	}
	st.front = front[:n]
}

// insertLast sorts a list that is sorted but for its last side.
func insertLast(sides []uint16) {
	at := len(sides) - 1
	side := sides[at]
	for ; at > 0 && sides[at-1] > side; at-- {
		sides[at] = sides[at-1]
	}
	sides[at] = side
}
