package examples

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/estimate/learned"
	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/features/dataset"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/threefold"
)

// These hold the manual's Go snippets, line for line.

var points = []lattice.Point{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}, {-1, -1, -1, -1}}

func TestSnippetOfTheREADME(t *testing.T) {
	ctx := t.Context()
	p, err := lattice.NewPolytope(points)
	require.NoError(t, err)
	n, err := estimate.FRST(ctx, p, nil)
	require.NoError(t, err)
	fmt.Println(n) // the value, its bounds, and how it was obtained
	assert.Equal(t, "1", n.Exact.String())
}

func TestSnippetForPhysicists(test *testing.T) {
	ctx, ideals := test.Context(), [][][]int{}
	p, err := lattice.NewPolytope(points)
	require.NoError(test, err)
	config, err := triangulate.ToricPoints(ctx, p)
	require.NoError(test, err)
	family, err := threefold.NewFamily(ctx, config)
	require.NoError(test, err)
	for t, err := range triangulate.All(ctx, config, &triangulate.Options{Fine: true, Regular: true, Star: true}) {
		require.NoError(test, err)
		certificate, err := t.Regularity(ctx)
		require.NoError(test, err)
		fmt.Println(t.StanleyReisnerIdeal(), certificate.Heights)
		ideals = append(ideals, t.StanleyReisnerIdeal())

		ambient, err := family.Ambient(ctx, t)
		require.NoError(test, err)
		mori, err := ambient.Mori(ctx)
		require.NoError(test, err)
		tip, err := mori.Tip(ctx)
		require.NoError(test, err)
		x := ambient.Threefold()
		volumes, err := x.Volumes(tip.Point)
		require.NoError(test, err)
		fmt.Println(x.Intersections(), x.C2(), volumes.Threefold)
		assert.Equal(test, 5.0/6, volumes.Threefold)
	}
	assert.Equal(test, [][][]int{{{1, 2, 3, 4, 5}}}, ideals)
}

func TestSnippetOfTheDataSet(t *testing.T) {
	samples, err := dataset.Facets()
	require.NoError(t, err)
	x, lnN, err := features.Paper3D().Table(samples)
	require.NoError(t, err)
	assert.Len(t, x[0], 22)
	assert.Len(t, lnN, len(samples))
}

func TestSnippetOfTheLearnedRoute(t *testing.T) {
	ctx := t.Context()
	polytope, err := lattice.NewPolytope(points)
	require.NoError(t, err)
	forms, err := normalform.Facets(polytope)
	require.NoError(t, err)
	facetForm := forms[0]
	r, err := estimate.Predict(ctx, polytope, nil) // a reflexive polytope of dimension 3 or 4
	require.NoError(t, err)
	p, err := learned.Predict(ctx, facetForm, nil) // one polygon or 3-polytope
	require.NoError(t, err)
	assert.Equal(t, 1, r.Hodge.H11)
	assert.InDelta(t, 0, p.Ln, 0.1)
}

func TestSnippetForFormulaFitters(t *testing.T) {
	ctx, names := t.Context(), []string{"x"}
	var rows [][]float64
	var targets []float64
	for x := 0.0; x < 2; x += 0.05 {
		rows, targets = append(rows, []float64{x}), append(targets, math.Sin(x))
	}
	data := &eql.Data{X: rows, Y: targets}
	result, err := eql.Search(ctx, &eql.Data{Names: names, X: rows, Y: targets}, nil)
	require.NoError(t, err)
	fmt.Println(result.Best.Formula, result.Best.Validation.RMSE)

	model, err := eql.Train(ctx, data, &eql.Options{
		Layers: []eql.Layer{
			{Units: []eql.Group{{Unit: eql.Sin, Count: 4}, {Unit: eql.Product, Count: 4}}, Dropout: 0.1},
			eql.Dense(2, eql.Div),
		},
		L1: 0.001, Restarts: 8,
	})
	require.NoError(t, err)
	assert.Less(t, result.Best.Validation.RMSE, 0.01)
	assert.InDelta(t, math.Sin(1), model.Predict([]float64{1}), 0.1)
}
