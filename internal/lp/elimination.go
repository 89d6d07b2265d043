package lp

import (
	"math"
	"math/bits"
	"slices"
)

// elimination is the working memory of a sparse LU factorisation in doubles. It completes
// some independent rows to a square matrix with rows of the identity.
type elimination struct {
	rows [][]entry[float64]
	// held marks the columns whose rows must be those of the identity.
	held []bool
	// place is the result: the row of the matrix that each of rows became, which
	// is the column of its pivot, or -1 if it depends on the others.
	place []int32

	// The rows in column j are members[first[j]:first[j+1]].
	first, members []int32
	// waiting counts the rows of a column that are still to be eliminated, and
	// open the columns of a row that are still without a pivot.
	waiting, open []int32
	// lone has columns that may wait for one row only, and byOpen[c] rows that
	// may have c open columns.
	lone   []int32
	byOpen [4][]int32
	next   int32

	// upper[j] is the eta of U with its pivot in column j, or one of the
	// constants below.
	upper   []int32
	lower   factors[double]
	dense   []double
	touched []int32
	pending []uint64
}

const (
	unpivoted = -1
	// A column is finished if its row of U is that of the identity.
	finished = -2
	// undone is the place of a row that is still to be eliminated.
	undone = -2
)

// pivotThreshold is the least share of its row's largest entry that a pivot has.
const pivotThreshold = 0.1

func filled[T any](s []T, n int, value T) []T {
	s = slices.Grow(s[:0], n)[:n]
	for i := range s {
		s[i] = value
	}
	return s
}

// factorise sets f to L U. It takes the rows in an order that adds no entry to
// the triangular parts of the matrix, which are most of it.
func (e *elimination) factorise(f *factors[double]) {
	e.prepare()
	f.truncate(0)
	e.lower.truncate(0)
	for range e.rows {
		r := e.nextRow()
		for _, t := range e.rows[r] {
			e.waiting[t.index]--
			if e.waiting[t.index] == 1 {
				e.lone = append(e.lone, t.index)
			}
		}
		e.reduce(f, e.rows[r])
		e.place[r] = e.choosePivot()
		e.record(f, e.place[r])
	}
	for i, l := range slices.Backward(e.lower.etas) {
		f.entries = append(f.entries, e.lower.entries[e.lower.start(i):l.end]...)
		f.close(l.row, l.inverse)
	}
}

func (e *elimination) prepare() {
	n := len(e.held)
	e.place = filled(e.place, len(e.rows), undone)
	e.open = filled(e.open, len(e.rows), 0)
	e.waiting = filled(e.waiting, n, 0)
	e.first = filled(e.first, n+1, 0)
	e.upper = filled(e.upper, n, unpivoted)
	e.dense = filled(e.dense, n, double{})
	e.pending = filled(e.pending, n/64+1, 0)
	e.lone, e.next = e.lone[:0], 0
	for c := range e.byOpen {
		e.byOpen[c] = e.byOpen[c][:0]
	}
	for _, row := range e.rows {
		for _, t := range row {
			e.waiting[t.index]++
		}
	}
	total := int32(0)
	for j, count := range e.waiting {
		total += count
		e.first[j] = total
		if e.held[j] {
			e.upper[j] = finished
		} else if count == 1 {
			e.lone = append(e.lone, int32(j))
		}
	}
	e.first[n] = total
	e.members = filled(e.members, int(total), 0)
	for r, row := range e.rows {
		for _, t := range row {
			e.first[t.index]--
			e.members[e.first[t.index]] = int32(r)
			if !e.held[t.index] {
				e.open[r]++
			}
		}
		e.enqueue(int32(r))
	}
}

func (e *elimination) enqueue(r int32) {
	if c := int(e.open[r]); c < len(e.byOpen) {
		e.byOpen[c] = append(e.byOpen[c], r)
	}
}

func (e *elimination) column(j int32) []int32 { return e.members[e.first[j]:e.first[j+1]] }

func pop(stack *[]int32) int32 {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}

// nextRow returns a row that is alone in a column, or else one with few open columns.
func (e *elimination) nextRow() int32 {
	for len(e.lone) > 0 {
		j := pop(&e.lone)
		if e.upper[j] != unpivoted {
			continue
		}
		for _, r := range e.column(j) {
			if e.place[r] == undone {
				return r
			}
		}
	}
	for c := range e.byOpen {
		for len(e.byOpen[c]) > 0 {
			if r := pop(&e.byOpen[c]); e.place[r] == undone {
				return r
			}
		}
	}
	for e.place[e.next] != undone {
		e.next++
	}
	return e.next
}

// touch notes that an entry of the row being reduced is about to change.
func (e *elimination) touch(j int32) {
	if e.dense[j].high == 0 {
		e.touched = append(e.touched, j)
		if i := e.upper[j]; i >= 0 {
			e.pending[i/64] |= 1 << (i % 64)
		}
	}
}

// reduce expresses a row by the rows of U so far, visiting only those it needs.
func (e *elimination) reduce(u *factors[double], row []entry[float64]) {
	e.touched = e.touched[:0]
	for _, t := range row {
		e.touch(t.index)
		e.dense[t.index] = double{high: t.value}
	}
	for word := range e.pending {
		for e.pending[word] != 0 {
			i := 64*word + bits.TrailingZeros64(e.pending[word])
			e.pending[word] &= e.pending[word] - 1
			step := u.etas[i]
			if step.inverse != one {
				e.dense[step.row] = e.dense[step.row].times(step.inverse)
			}
			weight := e.dense[step.row]
			if math.Abs(weight.high) <= negligibleDouble {
				continue
			}
			for _, t := range u.entries[u.start(i):step.end] {
				e.touch(t.index)
				e.dense[t.index] = e.dense[t.index].minusProduct(weight, t.value)
			}
		}
	}
}

// choosePivot returns, among the large entries of the reduced row, the one whose
// column the fewest other rows share, or -1 if nothing is left of the row.
func (e *elimination) choosePivot() int32 {
	largest := 0.0
	for _, j := range e.touched {
		if e.upper[j] == unpivoted {
			largest = max(largest, math.Abs(e.dense[j].high))
		}
	}
	best, least := int32(-1), max(pivotThreshold*largest, pivotToleranceDouble)
	for _, j := range e.touched {
		if e.upper[j] == unpivoted && math.Abs(e.dense[j].high) >= least && (best < 0 || e.waiting[j] < e.waiting[best]) {
			best = j
		}
	}
	return best
}

// record splits the reduced row into its rows of L and U, and clears it.
func (e *elimination) record(u *factors[double], pivot int32) {
	if pivot < 0 {
		clear(e.dense)
		return
	}
	inverse := e.dense[pivot].reciprocal()
	e.dense[pivot] = double{}
	upperStart, lowerStart := len(u.entries), len(e.lower.entries)
	for _, j := range e.touched {
		t := entry[double]{j, e.dense[j]}
		e.dense[j] = double{}
		switch {
		case math.Abs(t.value.high) <= negligibleDouble:
		case e.upper[j] == unpivoted:
			u.entries = append(u.entries, t)
		default:
			e.lower.entries = append(e.lower.entries, t)
		}
	}
	e.upper[pivot] = finished
	if len(u.entries) > upperStart {
		e.upper[pivot] = int32(len(u.etas))
		u.close(pivot, inverse)
		inverse = one
	}
	if len(e.lower.entries) > lowerStart || inverse != one {
		e.lower.close(pivot, inverse)
	}
	for _, r := range e.column(pivot) {
		e.open[r]--
		e.enqueue(r)
	}
}
