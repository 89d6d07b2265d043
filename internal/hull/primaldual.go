package hull

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/lp"
)

// primalDual is the method of Bremner, Fukuda and Marzetta, for many inputs with few
// facets. It takes the hull of the facets found so far, which is the easy direction.
// Each facet of that hull is an input, or else shows where another facet is to be
// found. So the hulls of subsets of the inputs, which can be vast, never arise.
type primalDual struct {
	// builder has the facets found as its inputs, and our inputs as its facets.
	builder
	// point has one normal, which moves among those that no input is negative on.
	point pairing
	found exact.Matrix
	// interior is positive on every input.
	interior exact.Vector
	// inputs finds an input by the key of its direction.
	inputs map[string]int
	key    []byte
}

// errUnsuited says that the other method must do.
var errUnsuited = errors.New("the cone holds a line, or has more facets than inputs")

func newPrimalDual(limits budget, vectors exact.Matrix) (*primalDual, error) {
	rank := vectors.Cols()
	m := &primalDual{inputs: make(map[string]int, len(vectors))}
	m.reset(limits, nil, rank)
	m.point.input.width, m.point.normals.width = rank, rank
	m.point.normals.append(make(exact.Vector, rank))
	var nonzero exact.Matrix
	for v, vector := range slices.Backward(vectors) {
		direction := slices.Clone(vector)
		direction.MakePrimitive()
		m.inputs[string(m.keyOf(direction))] = v
		if slices.ContainsFunc(vector, func(x exact.Int) bool { return !x.IsZero() }) {
			nonzero = append(nonzero, vector)
		}
		if err := m.spend(200 + 40*rank); err != nil {
			return nil, err
		}
	}
	// The inputs are kept in an order that has nothing to do with theirs, so that a running
	// minimum seldom changes.
	n := len(nonzero)
	stride := n*618/1000 + 1
	for exact.SmallGCD(int64(n), int64(stride)) != 1 {
		stride++
	}
	for i, v := 0, 0; i < n; i, v = i+1, (v+stride)%n {
		m.point.input.append(nonzero[v])
	}
	return m, m.findInterior()
}

func (m *primalDual) keyOf(v exact.Vector) []byte {
	m.key = m.key[:0]
	for _, x := range v {
		if small, fits := x.Int64(); fits {
			m.key = binary.AppendVarint(append(m.key, 0), small)
		} else {
			m.key = append(x.Big().Append(append(m.key, 1), 16), ' ')
		}
	}
	return m.key
}

// findInterior solves a linear program that gains one violated input at a time. Its
// variables are the positive and the negative parts of the coordinates.
func (m *primalDual) findInterior() error {
	system, places := lp.New(2*m.rank), make([]int, 2*m.rank)
	for j := range places {
		places[j] = j
	}
	m.interior = make(exact.Vector, m.rank)
	m.interior[m.rank-1] = exact.New(1) // which will do for points
	for {
		m.point.normals.set(0, m.interior)
		violated := -1
		for v := range m.point.input.rows {
			sign, work := m.point.sign(0, v)
			if err := m.spend(work); err != nil {
				return err
			}
			if sign <= 0 {
				violated = v
				break
			}
		}
		if violated < 0 {
			return nil
		}
		opposite := slices.Clone(m.point.input.rows[violated])
		opposite.Negate()
		system.Add(lp.NewRow(places, slices.Concat(m.point.input.rows[violated], opposite)))
		solution, err := system.Solve(m.ctx)
		if err != nil {
			return err
		}
		if solution.X == nil {
			return errUnsuited
		}
		m.interior = solution.X[:m.rank].Sub(solution.X[m.rank:])
		if err := m.spend(m.rank * m.point.combinationCost()); err != nil {
			return err
		}
	}
}

// step finds one more facet, and reports false if there is none.
func (m *primalDual) step() (more bool, err error) {
	if len(m.found) > len(m.point.input.rows) {
		return false, errUnsuited
	}
	start, bound := m.openSide()
	if bound == nil {
		return false, nil
	}
	facet, err := m.facetBeyond(start, bound)
	if err != nil {
		return false, err
	}
	m.found = append(m.found, facet)
	m.push(facet)
	if m.spans() {
		return true, m.insert(len(m.found) - 1)
	}
	_, err = m.extendSimplex(len(m.found) - 1)
	return true, err
}

// openSide returns a vector, bound, that no facet found is negative on though another
// facet is, and a normal, start, that is positive on every input but not on bound. It
// returns nil if all facets are found.
func (m *primalDual) openSide() (start, bound exact.Vector) {
	if !m.spans() {
		bound = slices.Clone(m.normal(slices.Index(m.dual, false)))
		if bound.Dot(m.interior).Sign() > 0 {
			bound.Negate()
		}
		return m.interior, bound
	}
	for i := m.numFacets() - 1; i >= 0; i-- { // the new ones come last
		m.spent += int64(100 + 10*m.rank)
		if _, isInput := m.inputs[string(m.keyOf(m.normal(i)))]; isInput {
			continue
		}
		// Were an input zero on this sum, it would be on all the terms, and so be the bound.
		start = make(exact.Vector, m.rank)
		for f := range m.facet(i).All() {
			start.SubMultiple(exact.New(-1), m.found[f])
		}
		return start, m.normal(i)
	}
	return nil, nil
}

// facetBeyond moves the normal start until it is negative on bound. It then keeps that
// value, and turns until it rests on one more input, again and again until it is a facet.
func (m *primalDual) facetBeyond(start, bound exact.Vector) (exact.Vector, error) {
	// free is a basis of the directions that are zero on bound and the inputs rested on.
	free := exact.NewMatrix(m.rank, m.rank)
	for j := range free {
		free[j][j] = exact.New(1)
	}
	free = m.restrict(free, bound)
	away := slices.Clone(bound)
	away.Negate()
	normal, _, err := m.turn(start, away)
	for len(free) > 0 && err == nil {
		var turned exact.Vector
		var rest int
		turned, rest, err = m.turn(normal, free[0])
		if rest < 0 {
			free[0].Negate() // the inputs span the space, so one stops this way or the other
			continue
		}
		normal, free = turned, m.restrict(free, m.point.input.rows[rest])
	}
	normal = slices.Clone(normal)
	normal.MakePrimitive()
	return normal, err
}

// turn adds to a normal as much of a direction as leaves no input negative, and returns
// the result with the input that stops it. If none does, it returns the direction and -1.
func (m *primalDual) turn(normal, direction exact.Vector) (turned exact.Vector, rest int, err error) {
	p := &m.point
	p.normals.bits = 0
	p.normals.set(0, direction)
	rest = -1
	for v := range m.point.input.rows {
		sign, work := p.sign(0, v)
		if sign < 0 {
			input := p.input.rows[v]
			height, rate := p.scratch.Dot(normal, input), p.scratch.Dot(direction, input)
			if height.IsZero() {
				return normal, v, m.spend(work)
			}
			p.normals.set(0, p.scratch.Combine(height, direction, rate, normal))
			rest, work = v, work+p.combinationCost()
		}
		if err := m.spend(work); err != nil {
			return nil, -1, err
		}
	}
	return p.normals.rows[0], rest, nil
}

// restrict returns a basis of the combinations of a basis that are zero on v. Some is not.
func (m *primalDual) restrict(basis exact.Matrix, v exact.Vector) exact.Matrix {
	values := basis.Apply(v)
	k := slices.IndexFunc(values, func(x exact.Int) bool { return !x.IsZero() })
	for i, value := range values {
		if i > k && !value.IsZero() {
			basis[i] = m.point.scratch.Combine(values[k], basis[i], value, basis[k])
			m.spent += int64(m.point.combinationCost())
		}
	}
	return slices.Delete(basis, k, k+1)
}

// hull reads the result off the builder, with facets and inputs exchanged.
func (m *primalDual) hull() *Hull {
	h := &Hull{width: m.rank, large: m.found, words: bitset.Words(m.numFacets())}
	h.incidence = make([]uint64, len(m.found)*h.words)
	for i := range m.numFacets() {
		h.inserted = append(h.inserted, m.inputs[string(m.keyOf(m.normal(i)))])
		for f := range m.facet(i).All() {
			bitset.Set(h.incidence[f*h.words:]).Add(i)
		}
	}
	h.Vertices = slices.Sorted(slices.Values(h.inserted))
	if m.point.input.bits > InputBits || m.rank >= maxSmallWidth {
		return h
	}
	if small, fits := slices.Concat(m.found...).Int64s(); fits && exact.Within(small, NormalBits) {
		h.Small, h.large = small, nil
	}
	return h
}
