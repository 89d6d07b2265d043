package features

import (
	"errors"
	"fmt"
	"slices"
)

// Feature is a named number that describes a facet.
type Feature struct {
	// Name is an identifier, fit for a column or a formula.
	Name string
	// Dim is the dimension of the facets that have the feature, or 0 for both.
	Dim int
	// FromSeed says that the value depends on which triangulation is the seed,
	// so that other software will find other values.
	FromSeed bool
	// Value computes the feature. It does not look at the label.
	Value func(Facet, Measures) (float64, error)
}

// Set is a list of features. Append to one, or delete from it, to make another.
type Set []Feature

// Names returns the names of the features, in order.
func (s Set) Names() []string {
	names := make([]string, len(s))
	for i, f := range s {
		names[i] = f.Name
	}
	return names
}

// Vector returns the values of the features, in order.
func (s Set) Vector(f Facet, m Measures) ([]float64, error) {
	if err := checkDim(m.Dim); err != nil {
		return nil, err
	}
	vector := make([]float64, len(s))
	for i, feature := range s {
		if feature.Dim != 0 && feature.Dim != m.Dim {
			return nil, fmt.Errorf("%s is a feature in dimension %d, and the facet has dimension %d", feature.Name, feature.Dim,
				m.Dim)
		}
		var err error
		if vector[i], err = feature.Value(f, m); err != nil {
			return nil, fmt.Errorf("%s: %w", feature.Name, err)
		}
	}
	return vector, nil
}

// WithoutH11 returns the set less first_h11, the one feature that needs a census.
func (s Set) WithoutH11() Set {
	return slices.DeleteFunc(slices.Clone(s), func(f Feature) bool { return f.Name == firstH11.Name })
}

// Table returns the vector and the natural logarithm of the label of each sample.
func (s Set) Table(samples []Sample) (x [][]float64, lnN []float64, err error) {
	x, lnN = make([][]float64, len(samples)), make([]float64, len(samples))
	for i, sample := range samples {
		if x[i], err = s.Vector(sample.Facet, sample.Measures); err != nil {
			return nil, nil, fmt.Errorf("sample %d: %w", i, err)
		}
		lnN[i] = sample.Label.Ln
	}
	return x, lnN, nil
}

func counted(name string, dim int, count func(Measures) int) Feature {
	return Feature{Name: name, Dim: dim, Value: func(_ Facet, m Measures) (float64, error) { return float64(count(m)), nil }}
}

func seeded(name string, count func(Measures) int) Feature {
	f := counted(name, 3, count)
	f.FromSeed = true
	return f
}

var (
	points   = counted("points", 0, func(m Measures) int { return m.Interior + m.Boundary })
	interior = counted("interior", 0, func(m Measures) int { return m.Interior })
	boundary = counted("boundary", 0, func(m Measures) int { return m.Boundary })
	vertices = counted("vertices", 0, func(m Measures) int { return m.Vertices })
	firstH11 = Feature{Name: "first_h11", Value: func(f Facet, _ Measures) (float64, error) {
		if f.FirstH11 <= 0 {
			return 0, errors.New("it is known only for facets from a census; leave it out with Set.WithoutH11")
		}
		return float64(f.FirstH11), nil
	}}
)

// Tuple returns the paper's first four features (its section 4.2): points,
// interior, boundary, vertices. They apply in both dimensions.
func Tuple() Set { return Set{points, interior, boundary, vertices} }

// Paper3D returns the paper's 22 features of a 3-polytope, in the order of its
// equation 11, redundant as they are: skeleton2 equals boundary, and the last
// three are always 0, since no triangle lies in more than two tetrahedra.
func Paper3D() Set {
	set := Set{
		interior, boundary, vertices,
		counted("skeleton1", 3, func(m Measures) int { return m.OnEdges }),
		counted("skeleton2", 3, func(m Measures) int { return m.Boundary }),
		firstH11,
		counted("faces", 3, func(m Measures) int { return m.Edges - m.Vertices + 2 }),
		counted("edges", 3, func(m Measures) int { return m.Edges }),
		seeded("seed_flips", func(m Measures) int { return m.Seed.Flips }),
		seeded("seed_edges_repeated", func(m Measures) int { return 6 * m.Seed.Tetrahedra }),
		seeded("seed_triangles_repeated", func(m Measures) int { return 4 * m.Seed.Tetrahedra }),
		seeded("seed_tetrahedra", func(m Measures) int { return m.Seed.Tetrahedra }),
		seeded("seed_edges", Measures.seedEdges),
		seeded("seed_triangles", Measures.seedTriangles),
	}
	for n := 2; n <= 5; n++ {
		set = append(set, seeded(fmt.Sprint("seed_edges_in_", n), func(m Measures) int { return m.Seed.EdgesIn[n-2] }))
	}
	set = append(set, seeded("seed_triangles_in_2", Measures.seedInnerTriangles))
	for n := 3; n <= 5; n++ {
		set = append(set, counted(fmt.Sprint("seed_triangles_in_", n), 3, func(Measures) int { return 0 }))
	}
	return set
}

// Paper2D returns the paper's 7 features of a polygon, in the order of its
// section 5.3. The paper does not say how it measures a side; here that is the
// lattice length, since the Euclidean one changes under lattice maps.
func Paper2D() Set {
	return Set{
		points, boundary, interior, vertices,
		counted("longest_side", 2, func(m Measures) int { return m.LongestEdge }),
		counted("shortest_side", 2, func(m Measures) int { return m.ShortestEdge }),
		{Name: "mean_side", Dim: 2, Value: func(_ Facet, m Measures) (float64, error) {
			return float64(m.Boundary) / float64(m.Edges), nil
		}},
	}
}
