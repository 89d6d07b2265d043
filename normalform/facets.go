package normalform

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/pairing"
	"github.com/facetwork/facetwork/lattice"
)

// Facets returns the affine normal form of each facet of p, in p's order. It
// gives what [Affine] would, many times faster over a list of polytopes.
//
// For a reflexive p, two facets have equal forms exactly when the pyramids
// over them with apex at the origin are equivalent under GL(n,Z), which is how
// Altman, Carifio, Halverson and Nelson tell facets apart.
func Facets(p *lattice.Polytope) ([]Form, error) {
	s := newFacetSearch()
	defer facetSearches.Put(s)
	if err := s.classify(p); err != nil {
		return nil, err
	}
	forms := make([]Form, len(s.found))
	for i, c := range s.found {
		forms[i] = c.form
	}
	return forms, nil
}

// facetSearch remembers forms by the coordinates of a facet's vertices in some
// order and some basis of its lattice. That is no normal form, but it is much
// cheaper than one, and equal coordinates prove two facets equivalent.
type facetSearch struct {
	parent search
	solids solids
	// found holds the class of each facet of the polytope in hand.
	found []*class

	byForm     map[Form]*class
	byHermite  map[string]*class
	bySolidKey map[solidKey]*class
	unit       *class
	knownBytes int

	dualVertices []lattice.Point
	dualFacets   []lattice.Facet
	members      []int32
	hermite      []int64
	key          []byte
}

// A class is the facets with one form.
type class struct {
	form Form
	// count is 0 except while multiplicities are being counted.
	count int
}

// The memory of one worker's remembered forms, and that of an entry besides its strings.
const (
	maxKnownBytes = 32 << 20
	bytesPerKnown = 56
)

var facetSearches = sync.Pool{New: func() any { return new(facetSearch) }}

// newFacetSearch forgets only between polytopes, so that equal facets of one share a class.
func newFacetSearch() *facetSearch {
	s := facetSearches.Get().(*facetSearch)
	if s.byForm == nil || s.knownBytes > maxKnownBytes {
		s.byForm, s.byHermite, s.bySolidKey = map[Form]*class{}, map[string]*class{}, map[solidKey]*class{}
		s.knownBytes, s.unit = 0, s.classOf(unitTetrahedron)
	}
	s.found = s.found[:0]
	return s
}

var unitTetrahedron = Form{string(appendSmall(nil, []int64{0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, 3, 4))}

func (s *facetSearch) classOf(form Form) *class {
	if s.byForm[form] == nil {
		s.byForm[form] = &class{form: form}
		s.knownBytes += len(form.key) + bytesPerKnown
	}
	return s.byForm[form]
}

// classify finds the class of each facet of any polytope.
func (s *facetSearch) classify(p *lattice.Polytope) error {
	vertices := p.Vertices()
	if len(vertices)*p.NumFacets() > maxPairing {
		return errTooSymmetric
	}
	facets, err := s.parent.facetsOf(p)
	if err == nil && s.loadSolids(p, vertices, facets) {
		return s.classifySolids(vertices, facets)
	}
	small := p.Dim() > 1
	if err != nil || !s.parent.pairSmall(vertices, facets) {
		small = false
		if err := s.parent.pairLarge(vertices); err != nil {
			return err
		}
	}
	for distances := range slices.Chunk(s.parent.pairing[:len(vertices)*p.NumFacets()], len(vertices)) {
		s.members = s.members[:0]
		for v, distance := range distances {
			if distance == 0 {
				s.members = append(s.members, int32(v))
			}
		}
		c, err := s.class(vertices, s.members, small)
		if err != nil {
			return err
		}
		s.found = append(s.found, c)
	}
	return nil
}

// loadSolids reports whether p, or its dual, fits s.solids and the parent's table.
func (s *facetSearch) loadSolids(p *lattice.Polytope, vertices []lattice.Point, facets []lattice.Facet) bool {
	t := &s.parent.table
	return p.Dim() == 4 && p.AmbientDim() == 4 && pairing.Fill(t, vertices, facets) && s.solids.load(vertices, t)
}

// classifySolids is classify after loadSolids.
// It takes the facets by their number of vertices, which makes its loops predictable.
func (s *facetSearch) classifySolids(vertices []lattice.Point, facets []lattice.Facet) (err error) {
	on := s.parent.table.Facets.Incident[:len(facets)]
	var bySize [pairing.MaxSize]uint64
	var sizes uint64
	for i, members := range on {
		size := bits.OnesCount64(members) % pairing.MaxSize
		bySize[size] |= 1 << (i % pairing.MaxSize)
		sizes |= 1 << size
	}
	s.found = slices.Grow(s.found[:0], len(facets))[:len(facets)]
	for ; sizes != 0; sizes &= sizes - 1 {
		for rest := bySize[lowest(sizes)]; rest != 0; rest &= rest - 1 {
			i := lowest(rest)
			if s.found[i], err = s.solidClass(vertices, on[i], facets[i].Normal); err != nil {
				return err
			}
		}
	}
	return nil
}

// solidClass returns the class of the facet with a set of vertices. If its first key is new,
// it tries the others before it computes a form.
func (s *facetSearch) solidClass(vertices []lattice.Point, facet uint64, normal lattice.Point) (c *class, err error) {
	origins := facet & -facet
	if bits.OnesCount64(facet) > 4 {
		origins = s.solids.leastDegree(facet)
	}
	first, keyed := s.solids.key(facet, normal, lowest(origins))
	if keyed && first == unitKey {
		return s.unit, nil
	}
	if keyed {
		if c = s.bySolidKey[first]; c != nil {
			return c, nil
		}
	}
	for rest := origins & (origins - 1); rest != 0 && c == nil; rest &= rest - 1 {
		if key, ok := s.solids.key(facet, normal, lowest(rest)); ok {
			c = s.bySolidKey[key]
		}
	}
	if c == nil {
		s.members = s.members[:0]
		for ; facet != 0; facet &= facet - 1 {
			s.members = append(s.members, int32(lowest(facet)))
		}
		c, err = s.class(vertices, s.members, true)
	}
	if keyed && err == nil {
		s.bySolidKey[first] = c
		s.knownBytes += bytesPerKnown
	}
	return c, err
}

// class returns the class of the facet with the given vertices. If their coordinates are
// small, it first looks for their Hermite form among those seen.
func (s *facetSearch) class(vertices []lattice.Point, members []int32, small bool) (*class, error) {
	ambient, n, d := len(vertices[0]), len(members), 0
	if small {
		s.hermite = slices.Grow(s.hermite[:0], ambient*n)[:ambient*n]
		fillColumns(s.hermite, vertices, members, true)
		d, small = exact.SmallHermite(s.hermite, ambient, n)
	}
	if small {
		s.key = appendSmall(s.key[:0], s.hermite, d, n)
		if c := s.byHermite[string(s.key)]; c != nil {
			return c, nil
		}
	}
	points := make([]lattice.Point, n)
	for i, v := range members {
		points[i] = vertices[v]
	}
	if small { // The hull is quicker in coordinates that the facet spans.
		points, _ = Form{string(s.key)}.Vertices()
	}
	facet, err := lattice.NewPolytope(points)
	if err != nil {
		return nil, err
	}
	form, err := Affine(facet)
	if err != nil {
		return nil, err
	}
	c := s.classOf(form)
	if small {
		s.byHermite[string(s.key)] = c
		s.knownBytes += len(s.key) + bytesPerKnown
	}
	return c, nil
}
