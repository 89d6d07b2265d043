package pivot_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper/finds"
	"github.com/facetwork/facetwork/hopper/pivot"
	"github.com/facetwork/facetwork/hopper/prismatoid"
	"github.com/facetwork/facetwork/hopper/rational"
)

// BenchmarkWalkBesideHull takes the spindle of dimension 19 that the d-step construction makes.
// The walk gives its whole graph, and the module's hull only its vertices.
func BenchmarkWalkBesideHull(b *testing.B) {
	p, err := finds.Read(b.Context(), "prismatoid-24.ext")
	require.NoError(b, err)
	q, err := prismatoid.New(p)
	require.NoError(b, err)
	spindle, err := q.DStep(b.Context(), nil)
	require.NoError(b, err)
	b.Run("walk", func(b *testing.B) {
		for b.Loop() {
			_, err := pivot.Across(b.Context(), spindle.Inequalities, &pivot.Options{Workers: 1})
			require.NoError(b, err)
		}
	})
	b.Run("hull", func(b *testing.B) {
		var file bytes.Buffer
		require.NoError(b, rational.WriteInequalities(&file, spindle.Inequalities))
		for b.Loop() {
			require.NoError(b, rational.Convert(b.Context(), io.Discard, bytes.NewReader(file.Bytes()), "spindle"))
		}
	})
}
