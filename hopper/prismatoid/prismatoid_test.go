package prismatoid_test

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper/finds"
	"github.com/facetwork/facetwork/hopper/prismatoid"
	"github.com/facetwork/facetwork/hopper/rational"
	"github.com/facetwork/facetwork/internal/testenv"
)

func published(t *testing.T, name string) *prismatoid.Prismatoid {
	text, err := os.ReadFile(testenv.Data(t, "prismatoids/"+name+".ext"))
	require.NoError(t, err)
	p, err := rational.Read(t.Context(), bytes.NewReader(text), name)
	require.NoError(t, err)
	q, err := prismatoid.New(p)
	require.NoError(t, err)
	return q
}

func TestPublishedPrismatoids(t *testing.T) {
	// Width, the nodes on each base, arcs and 2-cycles.
	for name, want := range map[string][]int{
		"santos-48": {6, 4, 4, 16, 0}, "msw-28": {6, 4, 4, 16, 0}, "msw-25": {6, 4, 4, 16, 0}, "hopper-24": {6, 12, 12, 170, 27},
	} {
		q := published(t, name)
		g := q.Digraph()
		assert.Equal(t, want, []int{q.Width(), len(g.Nodes[0]), len(g.Nodes[1]), len(g.Arcs), len(g.TwoCycles())}, name)
	}
	assert.Len(t, published(t, "santos-48").Polytope().Facets(), 322)
	q := published(t, "hopper-24")
	assert.Equal(t, []int{307, 339, 157}, []int{len(q.Polytope().Facets()), int(q.Defect().Int64()), q.ClosestPairs()})
}

func TestDStepBreaksTheHirschBound(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a quarter of a minute")
	}
	s, err := published(t, "hopper-24").DStep(t.Context(), nil)
	require.NoError(t, err)
	var file bytes.Buffer
	require.NoError(t, rational.WriteInequalities(&file, s.Inequalities))
	rows, err := rational.ReadInequalities(&file, "spindle")
	require.NoError(t, err)
	// The file has the very inequalities whose graph was walked.
	assert.Equal(t, fmt.Sprint(s.Inequalities), fmt.Sprint(rows))
	assert.Equal(t, []int{19, 38, 20}, []int{s.Graph.Dim, s.Graph.Facets, s.Graph.Distance})
	assert.True(t, s.Graph.BreaksHirsch())
}

// The hull of the polar checks the walk's figures by other means.
func TestDStepAgreesWithTheHull(t *testing.T) {
	p, err := finds.Read(t.Context(), "prismatoid-24.ext")
	require.NoError(t, err)
	q, err := prismatoid.New(p)
	require.NoError(t, err)
	s, err := q.DStep(t.Context(), &prismatoid.DStepOptions{Steps: 2})
	require.NoError(t, err)
	var file bytes.Buffer
	require.NoError(t, rational.WriteInequalities(&file, s.Inequalities))
	p, err = rational.Read(t.Context(), &file, "spindle")
	require.NoError(t, err)
	assert.Len(t, p.Vertices(), s.Graph.Vertices)
	assert.Len(t, p.Facets(), 26)
	assert.GreaterOrEqual(t, s.Graph.Distance, 8)
}

func TestTwistedHasThePublishedSizeAndWidth(t *testing.T) {
	for k := 1; k <= 2; k++ {
		q, err := prismatoid.Twisted(t.Context(), k)
		require.NoError(t, err)
		assert.Len(t, q.Polytope().Vertices(), 12*k*(6*k-1))
		assert.Equal(t, 4+k, q.Width())
	}
	_, err := prismatoid.Twisted(t.Context(), prismatoid.MaxTwisted+1)
	assert.Error(t, err)
}

func TestBasesInAnyDirection(t *testing.T) {
	// Two rectangles, 4 by 2 and 1 by 1, in the planes x + z = 0 and x + z = 5.
	p, err := rational.FromFloats(t.Context(), [][]float64{
		{0, 0, 0}, {4, 0, -4}, {0, 2, 0}, {4, 2, -4}, {1, 0.5, 4}, {2, 0.5, 3}, {1, 1.5, 4}, {2, 1.5, 3},
	})
	require.NoError(t, err)
	q, err := prismatoid.New(p)
	require.NoError(t, err)
	scales, err := q.Scales()
	require.NoError(t, err)
	assert.InDelta(t, 4, scales[0]/scales[1], 1e-9)
	assert.Equal(t, []int{2, 4}, []int{q.Width(), int(q.Defect().Int64())})

	p, err = rational.FromFloats(t.Context(), [][]float64{{0, 0}, {1, 0}, {0, 1}})
	require.NoError(t, err)
	_, err = prismatoid.New(p)
	assert.ErrorIs(t, err, prismatoid.ErrNotPrismatoid)
}
