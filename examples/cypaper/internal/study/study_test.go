package study

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/examples/internal/page"
)

func TestHasEveryTableAndFigure(t *testing.T) {
	if testing.Short() {
		t.Skip("loads the whole data set")
	}
	report, err := Run(t.Context(), &Options{MaxH11: LeastMaxH11, thin: 50})
	require.NoError(t, err)
	items := map[string]*page.Item{}
	for _, section := range report.Sections {
		for _, item := range section.Items {
			items[item.Name] = item
		}
	}
	for i := 1; i <= 6; i++ {
		assert.NotEmpty(t, items[fmt.Sprint("Table ", i)].Rows)
	}
	for i := 1; i <= 13; i++ {
		item := items[fmt.Sprint("Figure ", i)]
		if i == 8 || i == 12 {
			assert.NotEmpty(t, item.Formula)
		} else {
			_, err := png.Decode(bytes.NewReader(item.PNG))
			assert.NoError(t, err, item.Name)
		}
	}
	assert.Equal(t, []string{"Polytopes", "473,800,776", "1,482"}, items["Section 3.3"].Rows[0])
	assert.Equal(t, []string{"4", "1,197", "1,197", "-", "299", "421"}, items["Table 1, facets"].Rows[3])
	assert.Contains(t, items["Equation 11"].Caption, "N = 391,")
	assert.Contains(t, items["Equation 17"].Caption, "to 880.69")
	assert.Equal(t, "354.70 to 880.69", items["The final sum"].Rows[0][3])
	assert.Equal(t, []string{"15 to 19", "2", "0"}, items["By size of facet"].Rows[1][:3])
	assert.Contains(t, items["Figure 10"].Caption, "196 facets")

	report.Title = "<script>"
	html, err := report.HTML()
	require.NoError(t, err)
	for _, absent := range []string{"<script", "http:", "https:", "%!"} {
		assert.NotContains(t, string(html), absent)
	}
}

func TestKeepsFinishedSections(t *testing.T) {
	if testing.Short() {
		t.Skip("loads the whole data set")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	report, err := Run(ctx, &Options{MaxH11: LeastMaxH11, Progress: func(_, _ int64) { cancel() }})
	require.ErrorIs(t, err, context.Canceled)
	assert.Len(t, report.Sections, 1)
	assert.NotEmpty(t, report.Incomplete)
}

func TestPrintedFormulaMissesItsOwnExample(t *testing.T) {
	assert.InDelta(t, 173.9, figure8.Predict(equation11), 0.05)
	assert.Len(t, figure12, 8)
}

func TestExpandedNetworkPredictsTheSame(t *testing.T) {
	data := &eql.Data{X: [][]float64{{1, 2}, {2, 5}, {3, 1}, {4, 4}}, Y: []float64{3, 11, 4, 17}}
	options := eql.PaperOptions()
	options.Steps = 500
	model, err := eql.Train(t.Context(), data, options)
	require.NoError(t, err)
	q, err := expand(model)
	require.NoError(t, err)
	for _, x := range data.X {
		assert.InEpsilon(t, model.Predict(x), q.Predict(x), 1e-9)
	}
}

// There are 147 ways to write 1 as a sum of five unit fractions.
func TestFermatWeights(t *testing.T) {
	weights := fermatWeights(nil, 1, 1)
	assert.Len(t, weights, 147)
	assert.Contains(t, weights, "1806 903 602 258 42 1")
}

func TestHeat(t *testing.T) {
	z, hottest := quadratic{{1000}, {0, 1}, {0.1, -5, 0}}.heat([]float64{2, 10})
	assert.Equal(t, "x0 x1", hottest)
	assert.InDeltaSlice(t, []float64{0, 2, math.NaN()}, z[2], 1e-12)
	assert.InDelta(t, 2, z[1][2], 1e-12)
}
