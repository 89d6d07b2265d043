package reflexive

import "slices"

// mover makes the moves from one polytope, the parent, at a time, and collects
// the new polytopes that they reach. Each worker has its own.
type mover struct {
	store *store // only read
	finds []find

	parent, built polytope
	child         dualPair
	cuts          leastCuts
	trial         cone
	nested        [7]cone // one for each halving of maxVertices
	closure       closure
	rest, spare   []vec
}

func newMover(s *store) *mover {
	m := &mover{store: s}
	m.parent.dim, m.built.dim, m.child.dim = s.dim, s.dim, s.dim
	return m
}

// offer keeps the pair among the finds if it is new and wanted.
func (m *mover) offer(s *dualPair) {
	key := s.key()
	if m.store.keys.has(key) {
		return
	}
	s.touch()
	h11 := s.h11()
	if !m.store.wants(h11, s.dim+1) {
		return
	}
	if m.spare = s.appendVertices(m.spare[:0]); !m.store.wants(h11, len(m.spare)) {
		return
	}
	reduce(s.dim, m.spare)
	if f, ok := newFind(key, h11, m.spare); ok {
		m.finds = append(m.finds, f)
	}
}

// addNear offers, for each least face of m.cuts, the hull of the parent and
// the points that cut that face off, if it is reflexive. The hull lies in 2P and
// can hold no other new point.
func (m *mover) addNear() {
	p, c, s := &m.parent, &m.child, &m.cuts
	for _, face := range s.least {
		c.points = append(c.points[:0], p.points...)
		for i := range s.near {
			if s.near[i].beyond == face {
				c.points = append(c.points, s.near[i].at)
			}
		}
		m.trial.set(&p.dual)
		for i := len(p.points); i < len(c.points); i++ {
			m.trial.cut(&c.points[i], i == len(c.points)-1)
		}
		if m.trial.integral() {
			c.facets = m.trial.appendVertices(c.facets[:0])
			m.offer(c)
		}
	}
}

// addFar offers the reflexive hulls of the parent and one far point of the
// parent. Any other new point of such a hull cuts off less, so it is far too.
func (m *mover) addFar() {
	p, c, far := &m.parent, &m.child, m.cuts.far
	for i := range far {
		m.trial.set(&p.dual)
		m.trial.cut(&far[i].at, true)
		if !m.trial.integral() {
			continue
		}
		c.points, c.facets = append(c.points[:0], p.points...), m.trial.appendVertices(c.facets[:0])
		for j := range far {
			q := &far[j]
			if q.beyond&^far[i].beyond == 0 && !slices.ContainsFunc(c.facets, func(f vec) bool { return q.at.Dot(&f) < -1 }) {
				c.points = append(c.points, q.at)
			}
		}
		m.offer(c)
	}
}

// dropVertex offers the reflexive hulls of the parent's points less one vertex.
func (m *mover) dropVertex() {
	p := &m.parent
	if !p.build(1) {
		return
	}
	m.nested[0].reset(p.dim)
	m.rest = append(m.rest[:0], p.vertices...)
	for i := range p.points {
		if !slices.Contains(p.vertices, p.points[i]) {
			m.rest = append(m.rest, p.points[i])
			m.nested[0].cut(&p.points[i], false)
		}
	}
	m.dropAmong(0, 0, len(p.vertices))
}

// dropAmong is given in m.nested[depth] the hull without the vertices from low
// up to high. Halving that range shares the work: n log n cuts for n hulls.
func (m *mover) dropAmong(depth, low, high int) {
	without := &m.nested[depth]
	if high-low == 1 {
		c := &m.child
		if without.integral() {
			c.points = append(append(c.points[:0], m.rest[:low]...), m.rest[high:]...)
			c.facets = without.appendVertices(c.facets[:0])
			m.offer(c)
		}
		return
	}
	middle, next := (low+high)/2, &m.nested[depth+1]
	halves := [2]struct{ low, high int }{{low, middle}, {middle, high}}
	for k, half := range halves {
		next.set(without)
		for i := halves[1-k].low; i < halves[1-k].high; i++ {
			next.cut(&m.rest[i], high-low == 2)
		}
		m.dropAmong(depth+1, half.low, half.high)
	}
}
