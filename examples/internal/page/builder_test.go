package page

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/examples/internal/cli"
)

func TestAnIncompleteReportLeavesTheFinishedPage(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, report := range []Report{
		{Sections: []*Section{{Title: "Finished"}}},
		{Sections: []*Section{{Title: "Short"}}, Incomplete: "stopped"},
	} {
		app := cli.New("paper", "", "")
		file, err := app.NewFile("-out", "page.html")
		require.NoError(t, err)
		require.NoError(t, report.Publish(app, file))
	}
	for name, title := range map[string]string{"page.html": "Finished", "page.partial.html": "Short"} {
		html, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Contains(t, string(html), title)
	}
}
