package study

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/examples/internal/page"
	"github.com/facetwork/facetwork/hopper/rational"
	"github.com/facetwork/facetwork/internal/testenv"
)

func TestPublishedPrismatoidsAreThoseOfTheReferenceFiles(t *testing.T) {
	known, err := publishedSpecimens(t.Context())
	require.NoError(t, err)
	for i, name := range []string{"santos-48", "msw-28", "msw-25", "hopper-24"} {
		file, err := os.Open(testenv.Data(t, "prismatoids/"+name+".ext"))
		require.NoError(t, err)
		p, err := rational.Read(t.Context(), file, name)
		require.NoError(t, err)
		require.NoError(t, file.Close())
		want, err := newSpecimen(name, p)
		require.NoError(t, err)
		assert.Equal(t, 6, known[i].Width())
		assert.Equal(t, want.vertices(), known[i].vertices())
		assert.Len(t, known[i].Polytope().Facets(), len(p.Facets()))
		assert.Equal(t, want.Defect(), known[i].Defect())
	}
}

func TestPrismatoidSections(t *testing.T) {
	s := &study{Options: Options{Budget: Budget{Limit: time.Hour, Vertices: 28, Sample: 1, Family: 1}, Seed: 9, Workers: 1}}
	require.NoError(t, s.Fill(t.Context(), nil, []page.Part{{Fill: s.hirsch}, {Fill: s.features}}))
	assert.Equal(t, "28", s.Report.Headlines[0].Ours)
	assert.Equal(t, "339", s.Report.Headlines[3].Ours)
	html, err := s.Report.HTML()
	require.NoError(t, err)
	assert.Contains(t, string(html), "<td>Santos</td><td>48</td><td>322</td><td>6</td>")
}

func TestAStoppedRunSaysSo(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	report, err := Run(ctx, Options{Budget: Short})
	require.ErrorIs(t, err, context.Canceled)
	assert.NotEmpty(t, report.Incomplete)
	assert.Empty(t, report.Headlines)
}
