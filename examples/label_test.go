package examples

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// labelDesk has census.csv, whose facets are distinct and have first h11 from 1 to 4.
func labelDesk(t *testing.T, facets int) desk {
	w, text := deskFor(t, "label"), "version,first_h11,count,polytopes,vertices\n"
	// The volumes of these simplices tell them apart.
	for i := range facets {
		text += fmt.Sprintf("1,%d,1,1,\"[[0,0,0],[%d,0,0],[0,2,0],[1,1,%d]]\"\n", 1+i%4, 3+i%2*2, 1+i/2*15)
	}
	w.write("census.csv", text)
	return w
}

func TestLabelBuiltIn(t *testing.T) {
	var row struct {
		Count    string
		Boundary int
		Seed     int `json:"seed_tetrahedra"`
	}
	require.NoError(t, json.Unmarshal([]byte(labelDesk(t, 0).run(0, "-json")), &row))
	require.Equal(t, "{391 10 12}", fmt.Sprint(row))
}

func TestLabelKindsOfInput(t *testing.T) {
	w := labelDesk(t, 24)
	const draw = "-json -complete 2 -draw 3 -all-up-to 1 census.csv"
	rows := w.run(0, draw)
	require.Equal(t, 6+3*3, strings.Count(rows, "\n"))
	require.Equal(t, 3, strings.Count(rows, `"first_h11":4,"h11_is_bound":true`))
	require.Equal(t, 3, strings.Count(rows, `"first_h11":3,"h11_is_bound":false`))
	require.NotEqual(t, rows, w.run(0, draw+" -seed 2"))

	require.Contains(t, w.run(0, draw+" -out set.csv.gz"), `{"dim":3,"first_h11":4,"facets":3,"sampled":0,"h11_bounds":3,`)
	require.Equal(t, rows, w.run(0, "-json -from labelled set.csv.gz"))

	w.write("grid.txt", "[[0,0],[3,0],[0,2],[3,2]]")
	require.Contains(t, w.run(0, "-json -from polytopes grid.txt"), `"count":"852","points":12,`)
	if !testing.Short() {
		require.Contains(t, w.run(0, "-json -from shipped -summary"), `{"dim":2,"first_h11":35,"facets":3,`)
	}
}

func TestLabelRefusals(t *testing.T) {
	w := labelDesk(t, 4)
	w.write("segment.txt", "[[0,0],[3,0]]")
	require.Contains(t, w.run(1, "-from polytopes segment.txt"), "segment.txt:1")
	require.Contains(t, w.run(1, "segment.txt"), "see -from")
	require.Contains(t, w.run(1, "-from labelled census.csv"), "gzip")
	require.Contains(t, w.run(1, "-store census.csv"), "other kind of file")
	for _, args := range []string{
		"-from nowhere", "-from shipped census.csv", "-from polytopes -draw 3", "-budget 0", "-all-up-to 3",
		"census.csv census.csv", "-out ./census.csv census.csv", "-out a -store a",
	} {
		w.run(2, args)
	}
}
