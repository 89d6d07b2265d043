package polyfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/textio"
)

// monomialSearch lists the monomials of a weight system. In an echelon basis of
// its lattice, choosing the coefficient of one basis vector fixes the exponents
// from that vector's pivot up to the next one's, so the degree still to be
// spent bounds each choice.
type monomialSearch struct {
	weights exact.Matrix // with the heaviest variables first, which have the fewest choices
	basis   exact.Matrix
	pivots  []int // of each basis vector, and then the number of variables

	// At each depth: the exponents so far, and the unspent degree of each system.
	exponents, left exact.Matrix
	point, found    []Number
	steps           int
}

// newtonPoints returns all lattice points of the Newton polytope, in a basis of
// the lattice that the weights and quotients cut out.
func (s *weightSystem) newtonPoints() ([][]Number, error) {
	k, n, q := len(s.weights), len(s.weights[0]), len(s.quotients)
	order := make([]int, n)
	for j := range order {
		order[j] = j
	}
	slices.SortStableFunc(order, func(a, b int) int {
		for _, w := range s.weights {
			if c := cmp.Compare(w[b], w[a]); c != 0 {
				return c
			}
		}
		return 0
	})

	// Each row is a vector, preceded by the values of the constraints on it. In
	// Hermite form the rows on which all of them vanish come last, and are an
	// echelon basis of the lattice.
	m := &monomialSearch{weights: exact.NewMatrix(k, n)}
	rows := exact.NewMatrix(n+q, k+q+n)
	for j, from := range order {
		for i, w := range s.weights {
			rows[j][i] = exact.New(w[from])
			m.weights[i][j] = rows[j][i]
		}
		for i, z := range s.quotients {
			rows[j][k+i] = exact.New(z.phases[from])
			rows[n+i][k+i] = exact.New(z.order)
		}
		rows[j][k+q+j] = exact.New(1)
	}
	if err := checkElimination(rows); err != nil {
		return nil, err
	}
	if len(m.weights.Independent()) < k {
		return nil, errors.New("the combined weight systems are linearly dependent")
	}
	rows.Hermite()
	for _, row := range rows[k+q:] {
		v := row[k+q:]
		m.basis = append(m.basis, v)
		m.pivots = append(m.pivots, slices.IndexFunc(v, func(x exact.Int) bool { return !x.IsZero() }))
	}
	m.pivots = append(m.pivots, n)

	dim := len(m.basis)
	m.point = make([]Number, dim)
	m.exponents, m.left = exact.NewMatrix(dim+1, n), exact.NewMatrix(dim+1, k)
	for j := range n {
		m.exponents[0][j] = exact.New(1)
	}
	// Exponents before the first pivot are 1 in every monomial.
	for i, w := range m.weights {
		m.left[0][i] = w[m.pivots[0]:].Dot(m.exponents[0])
	}
	err := m.extend(0)
	return pointsOf(m.found, dim), err
}

func (m *monomialSearch) extend(depth int) error {
	if depth == len(m.basis) {
		m.found = append(m.found, m.point...)
		if err := CheckSize(int64(len(m.found)/depth), int64(depth)); err != nil {
			return fmt.Errorf("the weight system has too many monomials: %w", err)
		}
		return nil
	}
	v, pivot := m.basis[depth], m.pivots[depth]
	exponents := m.exponents[depth]
	// The least coefficient that leaves the pivot's exponent non-negative.
	first := exponents[pivot].Floor(v[pivot]).Neg()
	next := m.exponents[depth+1]
	for j := pivot; j < len(v); j++ {
		next[j] = exponents[j].Add(first.Mul(v[j]))
	}
	for y := first; ; y = y.Add(exact.New(1)) {
		m.steps += (len(v) - pivot) * len(m.weights)
		if m.steps > maxWeightSteps {
			return fmt.Errorf("the weight system has too many monomials to search: %w",
				textio.OverLimit(maxWeightSteps, "steps"))
		}
		fits, exhausted := m.spend(depth)
		if exhausted {
			return nil
		}
		if fits {
			coordinate, ok := y.Int64()
			if !ok {
				return fmt.Errorf("a coordinate of the Newton polytope %w", errRange)
			}
			m.point[depth].Int = coordinate
			if err := m.extend(depth + 1); err != nil {
				return err
			}
		}
		for j := pivot; j < len(v); j++ {
			next[j] = next[j].Add(v[j])
		}
	}
}

// spend charges the exponents fixed at depth to each system's degree. exhausted
// reports that the pivot's exponent alone is too dear, as all later ones will be.
func (m *monomialSearch) spend(depth int) (fits, exhausted bool) {
	pivot, end := m.pivots[depth], m.pivots[depth+1]
	exponents := m.exponents[depth+1]
	fits = !slices.ContainsFunc(exponents[pivot:end], func(e exact.Int) bool { return e.Sign() < 0 })
	for i, w := range m.weights {
		left := m.left[depth][i].Sub(w[pivot].Mul(exponents[pivot]))
		if left.Sign() < 0 {
			return false, true
		}
		left = left.Sub(w[pivot+1 : end].Dot(exponents[pivot+1:]))
		m.left[depth+1][i], fits = left, fits && left.Sign() >= 0
	}
	return fits, false
}
