package lattice

import (
	"context"
	"fmt"
	"math/big"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
)

// Volume returns the normalised volume: Dim! times the Euclidean volume in the
// lattice of the polytope's span, so that a unimodular simplex has volume 1.
// It visits each face at most once, and refuses to visit more than [MaxFaces].
func (p *Polytope) Volume(ctx context.Context) (*big.Int, error) {
	v := volumes{facets: p.incidence(p.vertices), vectors: p.local(p.vertices).Homogenised(), known: map[string]measured{}}
	m, err := v.measure(ctx, p.allVertices(), p.dim)
	if err != nil {
		return nil, err
	}
	return m.volume.Big(), nil
}

type volumes struct {
	facets  []bitset.Set
	vectors exact.Matrix
	known   map[string]measured
}

// measured is the volume of a face, with a simplex that spans the face and
// serves as a yardstick for heights over it.
type measured struct {
	volume, simplexVolume exact.Int
	simplex               []int
}

// measure cuts a face into pyramids from its first vertex.
func (v *volumes) measure(ctx context.Context, face bitset.Set, dim int) (measured, error) {
	key := face.Key()
	if m, ok := v.known[key]; ok {
		return m, nil
	}
	if ctx.Err() != nil {
		return measured{}, context.Cause(ctx)
	}
	if len(v.known) >= MaxFaces {
		return measured{}, fmt.Errorf("%w: the volume needs more than %d faces", ErrTooLarge, MaxFaces)
	}
	m := measured{simplex: face.Elements()}
	if len(m.simplex) == dim+1 {
		m.simplexVolume = v.simplexVolume(m.simplex)
		m.volume = m.simplexVolume
	} else {
		apex := m.simplex[0]
		for _, base := range hull.FacetsOfFace(face, dim, v.facets) {
			if base.Has(apex) {
				continue
			}
			b, err := v.measure(ctx, base, dim-1)
			if err != nil {
				return m, err
			}
			m.simplex = append([]int{apex}, b.simplex...)
			m.simplexVolume = v.simplexVolume(m.simplex)
			m.volume = m.volume.Add(m.simplexVolume.Floor(b.simplexVolume).Mul(b.volume))
		}
	}
	v.known[key] = m
	return m, nil
}

// simplexVolume is the index of the lattice that the vectors generate in the
// lattice of their span.
func (v *volumes) simplexVolume(simplex []int) exact.Int {
	m := v.vectors.Pick(simplex)
	if len(m) == m.Cols() {
		return m.Det().Abs()
	}
	m = m.Transpose()
	volume := exact.New(1)
	for i := range m.Hermite() {
		volume = volume.Mul(m[i][i])
	}
	return volume
}
