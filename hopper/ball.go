package hopper

import "math"

// A ball is the largest one inside a region, which is cut down a half-space at
// a time. Its centre c and radius r maximise r under a.c + b - r >= 0 for each
// half-space. That program is tiny, in floats, and re-solved after each cut, so
// it has a dual simplex method of its own: a cut costs a pivot or two. The
// module's LP has no objective, and BenchmarkBall compares this one with gonum's.
type ball struct {
	n       int       // the region's dimension plus 1
	rows    []float64 // for each half-space: a, -1, b
	basis   []int     // the n half-spaces that the ball touches
	inverse []float64 // column i is dual to the (a, -1) of basis[i]
	at      []float64 // c, then r
	scratch []float64
}

func (b *ball) centre() []float64 { return b.at[:b.n-1] }
func (b *ball) radius() float64   { return b.at[b.n-1] }

func (b *ball) row(i int) []float64 { return b.rows[i*(b.n+1):][:b.n+1] }

// column returns column k of the inverse.
func (b *ball) column(k int) []float64 { return b.inverse[k*b.n:][:b.n] }

func (b *ball) push(plane []float64, sign float64) {
	for _, a := range plane[:b.n-1] {
		b.rows = append(b.rows, sign*a)
	}
	b.rows = append(b.rows, -1, sign*plane[b.n-1])
}

// inscribe starts with the one bounded region of n planes in dimension n-1,
// which have unit normals. It reports false if there is none.
func (b *ball) inscribe(planes [][]float64) bool {
	n := len(planes)
	b.n, b.rows, b.basis = n, b.rows[:0], b.basis[:0]
	b.at, b.inverse, b.scratch = extend(b.at[:0], n), extend(b.inverse[:0], n*n), extend(b.scratch[:0], n)
	// The inner normals of a simplex have a positive dependency, which is positive on the offsets too.
	for i, plane := range planes {
		for k, a := range plane[:n-1] {
			b.inverse[k*n+i] = a
		}
	}
	weights, offset := b.at, 0.0
	if !nullVector(weights, b.inverse[:n*(n-1)], flat) {
		return false
	}
	for i, plane := range planes {
		offset += weights[i] * plane[n-1]
	}
	clear(b.inverse)
	for i, plane := range planes {
		b.push(plane, math.Copysign(1, weights[i]*offset))
		b.basis, b.inverse[i*n+i] = append(b.basis, -1), 1
	}
	for i := range planes {
		place, largest := -1, flat
		for k, x := range b.express(i) {
			if b.basis[k] < 0 && math.Abs(x) > largest {
				place, largest = k, math.Abs(x)
			}
		}
		if place < 0 {
			return false
		}
		b.pivot(i, place)
	}
	b.solve()
	return b.radius() > flat
}

// cut keeps the side of the plane that holds the centre.
func (b *ball) cut(plane []float64) bool {
	b.push(plane, math.Copysign(1, height(plane, b.centre())))
	const maxPivots = 100
	for range maxPivots {
		entering, worst := -1, -1e-9*b.radius()
		for i := range len(b.rows) / (b.n + 1) {
			if slack := height(b.row(i), b.at); slack < worst {
				entering, worst = i, slack
			}
		}
		if entering < 0 {
			return b.radius() > flat
		}
		leaving, least := -1, math.Inf(1)
		for k, x := range b.express(entering) {
			if dual := -b.column(k)[b.n-1]; x > flat && dual/x < least {
				leaving, least = k, dual/x
			}
		}
		if leaving < 0 {
			return false
		}
		b.pivot(entering, leaving)
		b.solve()
	}
	return false
}

// express returns half-space i in terms of the basis, for pivot to use.
func (b *ball) express(i int) []float64 {
	for k := range b.scratch {
		b.scratch[k] = dot(b.column(k), b.row(i))
	}
	return b.scratch
}

func (b *ball) pivot(i, place int) {
	scale(b.column(place), 1/b.scratch[place])
	for k, x := range b.scratch {
		if k != place {
			addScaled(b.column(k), -x, b.column(place))
		}
	}
	b.basis[place] = i
}

func (b *ball) solve() {
	clear(b.at)
	for k, i := range b.basis {
		addScaled(b.at, -b.row(i)[b.n], b.column(k))
	}
}
