package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/features"
)

func TestNoPartSeesAnother(t *testing.T) {
	var samples []features.Sample
	for i := range 15 * 3 * perH11 {
		facet := features.Facet{FirstH11: 1 + i%15}
		samples = append(samples, features.Sample{Facet: facet, Label: features.Label{Ln: float64(i)}})
	}
	s := plans[1].split(samples)
	seen := map[float64]bool{}
	for _, sample := range slices.Concat(s.fit, s.validate, s.calibrate, s.check) {
		require.False(t, seen[sample.Label.Ln])
		seen[sample.Label.Ln] = true
	}
	assert.Len(t, seen, (11*2+4*3)*perH11)

	// The formula's facets are the same whether or not the later ones exist.
	early := plans[1].split(slices.DeleteFunc(samples, func(f features.Sample) bool { return f.FirstH11 > 11 }))
	assert.Equal(t, early.fit, s.fit)
	assert.Equal(t, early.validate, s.validate)
}
