package hopper

import (
	"math"
	"slices"
)

// An orbit is the set of vertices that a group makes of one, its first member.
type orbit struct {
	members []member
	// stabiliser has the elements that fix the first member, or none if only the identity does.
	stabiliser []matrix
}

// A member is a vertex, and an element that maps the orbit's first member to it.
type member struct {
	vertex int
	by     matrix
}

// orbitOf returns the orbit of point v, and false if it leaves the points. A nil
// group is the trivial one.
func (g *Group) orbitOf(points [][]float64, v int) (orbit, bool) {
	o := orbit{members: []member{{vertex: v}}}
	if g == nil {
		return o, true
	}
	image, seen := make([]float64, g.dim), uint64(1)<<v
	for _, m := range g.elements {
		m.apply(image, points[v])
		at := slices.IndexFunc(points, func(p []float64) bool { return coincide(image, p) })
		switch {
		case at < 0:
			return o, false
		case at == v:
			o.stabiliser = append(o.stabiliser, m)
		case seen>>at&1 == 0:
			seen |= 1 << at
			o.members = append(o.members, member{at, m})
		}
	}
	if len(o.stabiliser) == 1 {
		o.stabiliser = nil
	}
	return o, true
}

// orbits splits the points into orbits. It reports false if they are not symmetric.
func (g *Group) orbits(points [][]float64) (orbits []orbit, symmetric bool) {
	var seen uint64
	for v := range points {
		if seen>>v&1 == 0 {
			o, ok := g.orbitOf(points, v)
			if !ok {
				return nil, false
			}
			orbits, seen = append(orbits, o), seen|o.mask()
		}
	}
	return orbits, true
}

// images returns the distinct images of p, or nil if there are more than most.
func (g *Group) images(p []float64, most int) (images [][]float64) {
	elements := []matrix{nil}
	if g != nil {
		elements = g.elements
	}
	image := make([]float64, len(p))
	for _, m := range elements {
		m.apply(image, p)
		if slices.ContainsFunc(images, func(q []float64) bool { return coincide(image, q) }) {
			continue
		}
		if len(images) >= most {
			return nil
		}
		images = append(images, slices.Clone(image))
	}
	return images
}

func (o orbit) mask() (mask uint64) {
	for _, m := range o.members {
		mask |= 1 << m.vertex
	}
	return mask
}

// spread makes the other members of the orbit the images of the first.
func (o orbit) spread(points [][]float64) {
	for _, m := range o.members[1:] {
		m.by.apply(points[m.vertex], points[o.members[0].vertex])
	}
}

// roundFixed rounds the first coordinates of p to integers, such that the
// stabiliser still fixes it. If the nearest point will not do, the sum of the
// images of an integer point does.
func (o orbit) roundFixed(p []float64, coordinates int) {
	was := slices.Clone(p)
	for i := range coordinates {
		p[i] = math.Round(p[i])
	}
	if fixes(o.stabiliser, p) {
		return
	}
	order := float64(len(o.stabiliser))
	for i := range coordinates {
		p[i] = order * math.Round(was[i]/order)
	}
	average(p, o.stabiliser)
}

// average replaces p by the mean of its images. For a group, that is the
// projection to the subspace which the group fixes.
func average(p []float64, elements []matrix) {
	if len(elements) == 0 {
		return
	}
	var sum, image [MaxDim]float64
	for _, m := range elements {
		m.apply(image[:], p)
		addScaled(sum[:len(p)], 1, image[:])
	}
	for i := range p {
		p[i] = sum[i] / float64(len(elements))
	}
}

// fixes reports whether each of the elements maps p to itself, up to a few roundings.
func fixes(elements []matrix, p []float64) bool {
	var image [MaxDim]float64
	for _, m := range elements {
		m.apply(image[:], p)
		addScaled(image[:len(p)], -1, p)
		if norm(image[:len(p)]) > 1e-15*norm(p) {
			return false
		}
	}
	return true
}

// specialise moves p to the subspace that a random element of the group fixes,
// which makes its orbit smaller, and keeps the length of its free coordinates.
func (t *Turn) specialise(p []float64) {
	g, free := t.game.Symmetry, t.game.free()
	element := g.elements[t.Random.IntN(len(g.elements))]
	powers := []matrix{element}
	for !slices.Equal(powers[len(powers)-1], g.elements[0]) {
		powers = append(powers, element.times(powers[len(powers)-1], g.dim))
	}
	moved := slices.Clone(p)
	average(moved, powers)
	if length := norm(moved[:free]); length > noise*norm(p[:free]) && slices.Equal(moved[free:], p[free:]) {
		scale(moved[:free], norm(p[:free])/length)
		copy(p, moved)
	}
}

// randomOrbit returns the orbit of a point of the domain near p, or nil if it has
// more than most points. With a symmetry, the point often has a stabiliser.
func (t *Turn) randomOrbit(p []float64, most int) [][]float64 {
	p = slices.Clone(p)
	for t.game.Symmetry != nil && t.Random.IntN(3) > 0 {
		t.specialise(p)
	}
	t.game.confine(p, nil)
	return t.game.Symmetry.images(p, most)
}

// symmetrise returns a union of orbits through points near those of the model,
// with as many points in each layer. If it finds none, it returns a smaller one in
// a flexible search, and otherwise nil.
func (t *Turn) symmetrise(model [][]float64) (points [][]float64) {
	free := t.game.free()
	inLayer := func(points [][]float64, p []float64) (count int) {
		for _, q := range points {
			if slices.Equal(p[free:], q[free:]) {
				count++
			}
		}
		return count
	}
	for _, v := range t.Random.Perm(len(model)) {
		orbit := t.randomOrbit(model[v], len(model)-len(points))
		if orbit == nil || slices.ContainsFunc(points, func(p []float64) bool { return coincide(p, orbit[0]) }) {
			continue
		}
		union := slices.Concat(points, orbit)
		if !slices.ContainsFunc(orbit, func(p []float64) bool { return inLayer(union, p) > inLayer(model, p) }) {
			points = union
		}
	}
	if len(points) < len(model) && !t.flexible {
		return nil
	}
	return points
}
