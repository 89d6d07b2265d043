package normalform

import (
	"fmt"
	"slices"

	"github.com/facetwork/facetwork/lattice"
)

// Limits of one search, in numbers stored and in rows examined.
const (
	maxStateCells = 1 << 25
	maxRowVisits  = 1 << 27
)

var errTooSymmetric = fmt.Errorf("%w: the polytope has too many faces or symmetries for a normal form", lattice.ErrTooLarge)

// maximiser finds every order of the columns in which a matrix with distinct
// rows and distinct columns is, after sorting its rows, lexicographically
// greatest.
//
// It fixes one row at a time. The rows fixed so far cut the columns into blocks
// on which they are constant, and those blocks are the same for every choice
// that is still tied for best.
type maximiser struct {
	matrix     []int64
	rows, cols int
	// A state is an order of the columns followed by one of the rows.
	states, next []int32
	ends, split  []int // where each block of columns ends
	best, trial  []int64
	ties         []tie
	narrow       narrow
}

type tie struct{ state, row int32 }

func (m *maximiser) numOrders() int { return len(m.states) / (m.cols + m.rows) }

func (m *maximiser) order(i int) []int32 { return m.states[i*(m.cols+m.rows):][:m.cols] }

func (m *maximiser) row(r int32) []int64 { return m.matrix[int(r)*m.cols:][:m.cols] }

// runWide takes any matrix.
func (m *maximiser) runWide(matrix []int64, rows, cols int) error {
	m.matrix, m.rows, m.cols = matrix, rows, cols
	m.states = m.states[:0]
	for c := range cols {
		m.states = append(m.states, int32(c))
	}
	for r := range rows {
		m.states = append(m.states, int32(r))
	}
	m.ends = append(m.ends[:0], cols)
	m.best, m.trial = slices.Grow(m.best[:0], cols)[:cols], slices.Grow(m.trial[:0], cols)[:cols]
	size, visits := cols+rows, 0
	for k := 0; k < rows && (len(m.ends) < cols || len(m.states) > size); k++ {
		if visits += m.numOrders() * (rows - k); visits > maxRowVisits {
			return errTooSymmetric
		}
		m.ties, m.best[0] = m.ties[:0], -1
		for at := 0; at < len(m.states); at += size {
			state := m.states[at : at+size]
			for r := cols + k; r < size; r++ {
				switch m.compare(m.row(state[r]), state[:cols]) {
				case 1:
					m.ties = append(m.ties[:0], tie{int32(at), int32(r)})
				case 0:
					m.ties = append(m.ties, tie{int32(at), int32(r)})
				}
			}
		}
		if len(m.ties)*size > maxStateCells {
			return errTooSymmetric
		}
		m.advance(k)
	}
	return nil
}

// compare sorts a row within the blocks and compares it with the best so far,
// which it replaces if it is greater.
func (m *maximiser) compare(row []int64, order []int32) int {
	verdict, from := 0, 0
	for _, to := range m.ends {
		block, best := m.trial[from:to], m.best[from:to]
		for i, c := range order[from:to] {
			block[i] = row[c]
		}
		slices.Sort(block)
		slices.Reverse(block)
		if verdict == 0 {
			if verdict = slices.Compare(block, best); verdict < 0 {
				return -1
			}
		}
		copy(best, block)
		from = to
	}
	return verdict
}

// advance makes each tie a state with its row in place k, and splits the blocks.
func (m *maximiser) advance(k int) {
	size := m.cols + m.rows
	m.next = m.next[:0]
	for _, t := range m.ties {
		m.next = append(m.next, m.states[t.state:][:size]...)
		state := m.next[len(m.next)-size:]
		state[m.cols+k], state[t.row] = state[t.row], state[m.cols+k]
		row, from := m.row(state[m.cols+k]), 0
		for _, to := range m.ends {
			for i := from + 1; i < to; i++ {
				c, j := state[i], i
				for ; j > from && row[state[j-1]] < row[c]; j-- {
					state[j] = state[j-1]
				}
				state[j] = c
			}
			from = to
		}
	}
	m.states, m.next = m.next, m.states

	m.split = m.split[:0]
	row, from := m.row(m.states[m.cols+k]), 0
	for _, to := range m.ends {
		for i := from + 1; i < to; i++ {
			if row[m.states[i]] != row[m.states[i-1]] {
				m.split = append(m.split, i)
			}
		}
		m.split, from = append(m.split, to), to
	}
	m.ends, m.split = m.split, m.ends
}

// reorder applies to every order the one permutation that sorts the first by
// weight. It is a selection sort, whose handling of ties is part of the
// definition of Kreuzer and Skarke's normal form. Weights must be below 2^31.
func (m *maximiser) reorder(weight []int64) {
	// A key is a weight over a place, so the least key is the first of the least weights.
	const place = 1<<32 - 1
	m.trial = slices.Grow(m.trial[:0], m.cols)[:m.cols]
	keys := m.trial
	for i, c := range m.order(0) {
		keys[i] = weight[c]<<32 | int64(i)
	}
	for i, first := range keys {
		least := int(minimum(keys[i:]) & place)
		keys[least] = first&^place | int64(least)
		for at := 0; at < len(m.states); at += m.cols + m.rows {
			m.states[at+i], m.states[at+least] = m.states[at+least], m.states[at+i]
		}
	}
}

// minimum is kept apart from its caller. Where a result serves as an index, the
// compiler would branch on each comparison, and those cannot be predicted.
//
//go:noinline
func minimum(keys []int64) int64 {
	low := keys[0]
	for _, key := range keys {
		low = min(low, key)
	}
	return low
}
