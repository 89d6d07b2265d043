package examples

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
)

// twoPhases has two FRSTs, and its origin is not its first point.
const twoPhases = `"points":[[1,0,0,0],[0,1,0,0],[0,0,0,0],[0,0,1,0],[0,0,0,1],[-1,-2,-1,-1],[-2,-1,-1,-1]]`

func rowsOf(t *testing.T, line, stdin string) []row {
	t.Helper()
	rows, stderr, status := run(t, line, stdin)
	require.Zero(t, status, "%s: %s", line, stderr)
	return rows
}

// textOf returns a row as JSON, without some keys.
func textOf(r row, omitted ...string) string {
	var members []string
	for _, key := range slices.Sorted(maps.Keys(r)) {
		if !slices.Contains(omitted, key) {
			members = append(members, `"`+key+`":`+r[key])
		}
	}
	return "{" + strings.Join(members, ",") + "}\n"
}

func TestThreefoldOfP11169(t *testing.T) {
	r := rowsOf(t, "threefold -rays", "")[0]
	for key, want := range (row{
		"input_lattice": `"M"`, "lattice": `"N"`, "h11": "2", "h21": "272", "c2": "[36,36,36,204,306,-6]",
		"glsm": "[[1,1,1,6,9,0],[0,0,0,2,3,1]]", "mori": "[[1,1,1,0,0,-3],[0,0,0,2,3,1]]", "sr_ideal": "[[1,2,3],[4,5,6]]",
		"kahler_rays": "[[1,0],[3,1]]", "kahler_tip": "[4.0,1.0]", "volume": "3.5",
		"divisor_volumes": "[2.5,2.5,2.5,16.0,24.0,0.5]",
	}) {
		assert.Equal(t, want, r[key], key)
	}
	r = rowsOf(t, "threefold -basis [[3,0,0,0,0,1],[1,0,0,0,0,0]] -kahler 1,-1 -only basis_c2,volume", "")[0]
	want := `{"basis_c2":[102,36],"in_kahler_cone":false,"volume":0.5}` + "\n"
	assert.Equal(t, want, textOf(r, "file", "line", "input_lattice"))
	assert.Equal(t, "[4.0,1.0,1.0]", rowsOf(t, "threefold -walls", "")[0]["curve_volumes"])
}

func TestAThreefoldsRowReadsBackAsItself(t *testing.T) {
	place := []string{"file", "line", "input_lattice"}
	for line, count := range map[string]int{
		"threefold -all -": 7, "threefold -random 2 -": 4,
		"threefold -random 2 -sampler fair -": 4, "threefold -random 2 -sampler fast -": 4,
	} {
		rows := rowsOf(t, line, "12 1 1 3 3 4\n14 1 2 3 3 5\n")
		require.Len(t, rows, count)
		for _, omitted := range []string{"", "simplices", "heights"} {
			var text string
			for _, r := range rows {
				text += textOf(r, omitted)
			}
			for i, again := range rowsOf(t, "threefold -", text) {
				assert.Equal(t, textOf(rows[i], place...), textOf(again, place...), omitted)
			}
		}
	}
	d := newDesk(t)
	for _, writer := range []string{
		"threefold -json", "threefold -only points", "threefold -only points,heights", "count -frst -one",
		"polytope", "polytope -json -only normal_form", "polytope -out -", "polytope -out - - | polytope -out -",
	} {
		output := d.sh(0, "echo 18 1 1 1 6 9 | "+writer+" - | threefold -json -only h11,h21 -")
		assert.Contains(t, output, `"h11":2,"h21":272`, writer)
	}
}

func TestThreefoldKeepsTheOrderOfPoints(t *testing.T) {
	r := rowsOf(t, "threefold -", `{`+twoPhases+`,"heights":[0.5,1.25,-9,0,0,1e-1,0]}`)[0]
	assert.Equal(t, twoPhases, `"points":`+r["points"])
	var simplices [][]int
	require.NoError(t, json.Unmarshal([]byte(r["simplices"]), &simplices))
	for _, s := range simplices {
		assert.Contains(t, s, 2)
	}
	assert.NotContains(t, r["intersections"], "[2,")
	all := rowsOf(t, "threefold -all -", textOf(r))
	require.Len(t, all, 2)
	assert.Contains(t, []string{all[0]["intersections"], all[1]["intersections"]}, r["intersections"])
}

func TestThreefoldRefusesWithTheReason(t *testing.T) {
	phases := rowsOf(t, "threefold -all -", `{`+twoPhases+`,"heights":[0,0,0,0,0,0,0]}`)
	simplices := `"simplices":` + phases[0]["simplices"]
	for _, c := range []struct {
		flags, stdin string
		status       int
		cause        string
	}{
		{"", `{` + twoPhases + `,"simplices":[[0,1,2,3,4]]}`, 1, "stdin:1: not a triangulation"},
		{"", `{` + twoPhases + `,"simplices":[[0,1,2,3,9]]}`, 1, "indices below 7"},
		{"", `{` + twoPhases + `,"heights":[1,2]}`, 1, "2 heights for 7 points"},
		{"", `{` + twoPhases + `,"heights":[0,0,-1,0,0,0,0]}`, 1, "not generic"},
		{"-only h11", `{` + twoPhases + `,"heights":[0,1,9,0,0,0,0]}`, 1, "not star"},
		{"", `{` + twoPhases + `,` + simplices + `,"heights":` + phases[1]["heights"] + `}`, 1, "disagree"},
		{"", `{` + strings.Replace(twoPhases, "[[", "[[1,0,0,0],[", 1) + `,` + simplices + `}`, 1, "listed twice"},
		{"-lattice M", `{` + twoPhases + `,` + simplices + `}`, 1, "N polytope"},
		{"", "4 1 1 1 1", 1, "dimension 4, not 3"},
		{"-basis 1,2", "18 1 1 1 6 9", 1, "linearly dependent"},
		{"-basis [[1],[2]]", "18 1 1 1 6 9", 1, "6 points besides the origin"},
		{"-kahler 1", "18 1 1 1 6 9", 1, "h11 is 2"},
		{"-kahler 1,nan", "", 2, "finite"},
		{"-all -random 2", "", 2, "choose one"},
		{"-classes", "", 2, "needs -all"},
		{"-only colour", "", 2, "colour"},
	} {
		rows, stderr, status := run(t, "threefold - "+c.flags, c.stdin)
		assert.Empty(t, rows, c.cause)
		assert.Equal(t, c.status, status, c.cause)
		assert.Contains(t, stderr, c.cause)
	}
}

func TestTheProgramsShareTheirFilters(t *testing.T) {
	d := newDesk(t)
	d.sh(0, "generate -max-h11 2 -out all.txt && polytope -h11 2 -h21 100- -out some.txt.gz all.txt")
	want := len(rowsOf(t, "polytope "+d.dir+"/some.txt.gz", ""))
	assert.Greater(t, want, 5)
	assert.Less(t, want, 36)
	for _, program := range []string{"polytope", "count", "count -frst", "threefold"} {
		assert.Len(t, rowsOf(t, program+" -h11 2 -h21 100- "+d.dir+"/all.txt", ""), want, program)
	}
	assert.Equal(t, d.read("all.txt"), d.sh(0, "polytope -out - all.txt"))
	assert.Contains(t, d.sh(2, "polytope -out all.txt all.txt"), "overwrite")

	bounds := rowsOf(t, "threefold -all -distinct "+d.dir+"/all.txt", "")
	require.Len(t, bounds, 2)
	assert.Equal(t, "27", bounds[1]["simply_connected_lower"])
}

func TestPALPReadsTheListsOfPolytope(t *testing.T) {
	testenv.Program(t, "poly.x")
	d := newDesk(t)
	assert.Equal(t, "M:462 6 N:7 6 H:1,0,426 [2610]\n", d.sh(0, "echo 6 1 1 1 1 1 1 | polytope -out - - | poly.x -fg"))
	assert.Equal(t, "M:6 5 N:126 5 H:101,1 [200]\n", d.sh(0, "polytope -out - | poly.x -fg"))
}

func TestPolytopeKeepsItsSideAndItsOtherKeys(t *testing.T) {
	for _, side := range []string{"M", "N"} {
		for _, writer := range []string{"-out -", "-only normal_form", "-json -only affine_normal_form"} {
			output := newDesk(t).sh(0, "polytope -lattice "+side+" "+writer+" | polytope -json -")
			assert.Contains(t, output, `"lattice":"`+side+`"`, writer)
			assert.Contains(t, output, `"points":6`, writer)
		}
		assert.Equal(t, `"`+side+`"`, rowsOf(t, "polytope -only dim -lattice "+side, "")[0]["lattice"])
	}
	assert.Equal(t, "1752", rowsOf(t, "polytope -", "6 1 1 1 1 1 1")[0]["h22"])

	rows, stderr, status := run(t, "polytope -", "[[0,0],[0,900000000],[900000000,0]]\n[[0,0],[0,1],[1,0]]")
	assert.Equal(t, 1, status)
	assert.Contains(t, stderr, "stdin:1: points is left out")
	require.Len(t, rows, 2)
	assert.NotContains(t, rows[0], "points")
	assert.Equal(t, `"810000000000000000"`, rows[0]["volume"])
}
