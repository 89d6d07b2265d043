package reflexive

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// chain is a Metropolis-Hastings walk on reflexive 4-polytopes. A step adds the
// sum of two lattice points, if that gives a reflexive polytope with no other new
// point, or undoes such a step. In the long run all polytopes of one h11 that
// these steps connect are about equally likely.
type chain struct {
	random *rand.Rand
	h11    int // the one to be sampled

	now, next *state
	trial     cone
}

type state struct {
	polytope
	hash   uint64
	level  int // h11
	weight float64
}

// Each unit of h11 away from the target makes a polytope confinement times less
// likely, which outweighs the growth of the list and still lets the walk move.
const confinement = 3

func newChain(h11 int, seed, index uint64) *chain {
	random := rand.New(rand.NewPCG(mix(seed), mix(uint64(h11)<<32|index)))
	c := &chain{random: random, h11: h11, now: new(state), next: new(state)}
	c.now.dim, c.next.dim, c.now.vertices = 4, 4, simplex(4)
	c.complete(c.now)
	return c
}

// complete fills in a state from its vertices.
func (c *chain) complete(s *state) bool {
	reduce(4, s.vertices)
	if !s.build(1) {
		return false
	}
	s.touch()
	s.hash, s.level = s.key(), s.h11()
	// Moves on coordinates meet a polytope less often by the order of its symmetry
	// group. The largest set of points that look alike stands in for that order.
	alike, sums := 1, s.sums[:len(s.points)]
	slices.Sort(sums)
	for i := 0; i+alike < len(sums); {
		if sums[i] == sums[i+alike] {
			alike++
		} else {
			i++
		}
	}
	s.weight = float64(alike)
	for range max(s.level-c.h11, c.h11-s.level) {
		s.weight /= confinement
	}
	return true
}

// odds is how many times more often the chain tries to add than to drop. It evens
// out the choices, of which there are about n^2/2 and n among n points.
func (c *chain) odds() int { return c.h11/2 + 3 }

// upToDown returns the chance of proposing to add q to points, over the chance of
// proposing to drop it again.
func (c *chain) upToDown(points []vec, q *vec) float64 {
	n, pairs := len(points), 0
	for i := range points {
		p := &points[i]
		if slices.Contains(points[:i], q.Sub(p)) {
			pairs += 2
		}
	}
	return float64(c.odds()*pairs*(n+1)) / float64(n*n)
}

// step makes one proposal, and accepts or refuses it.
func (c *chain) step() {
	bias := 0.0
	if c.random.IntN(c.odds()+1) == 0 {
		bias = c.proposeDrop()
	} else {
		bias = c.proposeAdd()
	}
	if bias > 0 && c.random.Float64()*c.now.weight < bias*c.next.weight {
		c.now, c.next = c.next, c.now
	}
}

// proposeAdd and proposeDrop fill in c.next and return the Hastings ratio, or 0.
func (c *chain) proposeAdd() float64 {
	now, next := c.now, c.next
	i, j := c.random.IntN(len(now.points)), c.random.IntN(len(now.points))
	// The sum of points on no common facet is inside already.
	if i == j || now.on[i]&now.on[j] == 0 {
		return 0
	}
	a, b := &now.points[i], &now.points[j]
	q := a.Add(b)
	c.trial.set(&now.dual)
	c.trial.cut(&q, true)
	if !c.trial.integral() {
		return 0
	}
	next.vertices = append(now.appendVertices(next.vertices[:0]), q)
	if !c.complete(next) || len(next.points) != len(now.points)+1 {
		return 0
	}
	return 1 / c.upToDown(now.points, &q)
}

func (c *chain) proposeDrop() float64 {
	now, next := c.now, c.next
	i := c.random.IntN(len(now.points))
	if bits.OnesCount64(now.on[i]) < 4 || !now.isVertex(i) {
		return 0
	}
	next.vertices = append(append(next.vertices[:0], now.points[:i]...), now.points[i+1:]...)
	bias := c.upToDown(next.vertices, &now.points[i])
	if bias == 0 || !c.complete(next) {
		return 0
	}
	return bias
}

// draw walks for the given number of steps, and then reports the polytope it is
// at if that has the right h11. Looking after a fixed number of steps, accepted or
// not, is what keeps the long-run weights.
func (c *chain) draw(steps int) (find, bool) {
	for range steps {
		c.step()
	}
	if c.now.level != c.h11 {
		return find{}, false
	}
	c.next.vertices = c.now.appendVertices(c.next.vertices[:0])
	return newFind(c.now.hash, c.h11, c.next.vertices)
}
