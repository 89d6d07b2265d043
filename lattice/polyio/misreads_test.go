package polyio_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice/polyio"
)

// lines turns each " / " into a line end.
func lines(text string) string { return strings.ReplaceAll(text, " / ", "\n") + "\n" }

func TestOptionsOfCddlibAreHonouredOrRefused(t *testing.T) {
	const (
		rows   = "begin / 3 3 integer / 1 1 0 / 1 0 1 / 1 -1 -1 / end"
		points = "V-representation / " + rows
		corner = "H-representation / begin / 3 3 integer / 1 1 0 / 1 0 1 / 2 -1 -1 / end"
		square = "begin / 4 3 integer / 0 1 0 / 0 0 1 / 1 -1 0 / 1 0 -1 / end"
	)
	readings := []reading{
		{text: "nonnegative / " + corner, want: "N[[0 0] [0 2] [2 0]]"},
		{text: corner + " / nonnegative", want: "N[[0 0] [0 2] [2 0]]"},
		{text: rows + " / hull", want: triangle},
		{text: "hull / " + rows, want: triangle},
		{text: points + " / incidence / maximize / 0 1 1 / maxdepth 1 / * a comment", want: triangle},
		{text: points + " / the next one / " + points, want: triangle + "; " + triangle},
		{text: "V-representation / begin / 3 3 integer / 1 1 / 0 / 1 0 1 / 1 / -1 -1 / end", want: triangle},
		{text: "V-representation / begin 3 3 integer / 1 1 0 1 0 1 1 -1 -1 / end", want: triangle},
		{text: "linearity 1 1 / " + square + " / linearity 1 1", want: "N[[0 0] [0 1]]"},
		{text: "linearity 1 1 / " + square + " / linearity 1 4", want: "N[[0 1]]"},

		{text: "project 1 1 / " + corner, err: `f:1: the option "project"`},
		{text: corner + " / eliminate 1 2", err: `f:8: the option "eliminate"`},
		{text: points + " / voronoi", err: `f:8: the option "voronoi"`},
		{text: points + " / polar", err: `f:8: "polar" is no known option`},
		{text: points + " / 1 2 2", err: `f:8: "1 2 2" is no known option`},
		{text: points + " / nonnegative", err: "is for inequalities"},
		{text: corner + " / hull", err: "ambiguous"},
		{text: square + " / linearity 1 1 / " + square, err: "f:8: ambiguous"},
		{text: points + " / *Tree truncated at depth 1", err: "f:8: lrs has listed only a part"},
		{text: "V-representation / begin / 3 3 integer / 1 1 / 1 0 1 / 1 -1 -1 0 / end", err: "f:4: ragged"},
	}
	for _, title := range []string{
		"12", "2024-03-01", "2024 3 1", "3 4", "3 4 cube", "5 1 1 1 1 1", "cube (3, 4)", "hull of a project",
	} {
		readings = append(readings, reading{text: "name / " + title + " / * comment / " + points, want: triangle})
	}
	for i := range readings {
		readings[i].text = lines(readings[i].text)
	}
	check(t, readings)
}

func TestWholeAndPartialOutputOfLrs(t *testing.T) {
	lrs, redund := testenv.Program(t, "lrs"), testenv.Program(t, "redund")
	cube := lines("cube / H-representation / begin / 7 4 integer / 1 1 0 0 / 1 -1 0 0 / 1 0 1 0 / " +
		"1 0 -1 0 / 1 0 0 1 / 1 0 0 -1 / 5 1 0 0 / end")
	convert := func(program, options string) ([]polyio.Record, error) {
		path := filepath.Join(t.TempDir(), "cube.ine")
		require.NoError(t, os.WriteFile(path, []byte(cube+lines(options)), 0o600))
		return read(run(t, "", program, path), nil)
	}
	for _, c := range [][2]string{{lrs, ""}, {lrs, "volume"}, {lrs, "maximize 0 1 1 1"}, {redund, ""}} {
		records, err := convert(c[0], c[1])
		require.NoError(t, err, c)
		assert.Len(t, records[0].Points, 8, c)
	}
	for _, options := range []string{
		"maxdepth 1", "maxoutput 5", "maxcobases 2", "maximize 0 1 1 1 / bound 1", "mindepth 1",
	} {
		_, err := convert(lrs, options)
		assert.ErrorContains(t, err, "only a part", options)
	}
}

func TestOtherProgramsRowsAreNotTakenForPoints(t *testing.T) {
	const rows = "1 0 0 / 0 1 0 / -1 0 3 / 0 -1 2"
	check(t, []reading{
		{text: lines("amb_space 2 / inhom_inequalities 4 / " + rows), err: "f:1: this is the input format of Normaliz"},
		{text: lines("/* a box */ / amb_space auto / polytope / [[0,0],[1,1]]"), err: "format of Normaliz"},
		{text: lines("4 support hyperplanes: / " + rows), err: "are no points"},
		{text: lines("INEQUALITIES / " + rows), err: `f:1: the rows under "INEQUALITIES" are no points`},
		{text: "ieqs = [[1,1,0],[1,0,1],[1,-1,-1]]", err: "are no points"},
		{text: `{"vertices": [[0,0]], "rays": [[1,0]]}`, err: "not a polytope"},
		{text: `{"vertices": [[1,0],[0,1],[-1,-1]], "rays": []}`, want: triangle},
		{text: lines("A polygon with 3 facets / 1 0 / 0 1 / -1 -1"), want: triangle},
	})
}

func TestLeadingOnesAreLikeTrailingOnes(t *testing.T) {
	for _, text := range []string{"[[1,1,0],[1,0,1],[1,-1,-1]]", lines("POINTS / 1 1 0 / 1 0 1 / 1 -1 -1")} {
		check(t, []reading{
			{text: text, want: "N[[1 1 0] [1 0 1] [1 -1 -1]] maybe"},
			{text: text, mode: polyio.Yes, want: triangle + " dropped"},
			{text: text, mode: polyio.No, want: "N[[1 1 0] [1 0 1] [1 -1 -1]]"},
		})
	}
	check(t, []reading{{text: "x,y,z\n1,1,0\n1,0,1\n1,-1,-1\n", want: "N[[1 1 0] [1 0 1] [1 -1 -1]]"}})
}

func TestWhatFollowsTOPCOMsPoints(t *testing.T) {
	const (
		square       = "[[0,0,1],[1,0,1],[0,1,1],[1,1,1]]\n"
		squareRead   = "N[[0 0] [1 0] [0 1] [1 1]] dropped"
		hypersimplex = "[[1,1,0,0],[1,0,1,0],[1,0,0,1],[0,1,1,0],[0,1,0,1],[0,0,1,1]]\n"
	)
	check(t, []reading{
		{text: square + "[]\n{{0,1,2},{1,2,3}}\n{{0,1,3},{0,2,3}}\n", want: squareRead},
		{text: square + "{{0,1,2},{1,2,3}}\n" + square + "[]", want: squareRead + "; " + squareRead},
		{text: square + "[]\n{{1,0},{0,1},{-1,-1}}", want: squareRead, err: "f:3: expected a triangulation"},
		{text: square + "[[0,1,2],[1,2,3]]", err: "f:2: ambiguous"},
		{text: hypersimplex + "[[0,3,4,1,1,5],[1,0,2,3,5,4]]", err: "f:2: symmetry generator 1 is not a permutation"},
		{text: hypersimplex + "[[0,3,4,1,2,5],[1,0,2,3,5,5]]", err: "f:2: symmetry generator 2 is not a permutation"},
		{text: hypersimplex + "[[1,4,5,2,3,6]]", err: "f:2: symmetry generator 1"},
		{text: hypersimplex + "[[0,3,4,1,2]]", err: "f:2: symmetry generator 1"},
	})
}

func TestFractionsAreScaledOnRequest(t *testing.T) {
	const text = "[[0,0,1],[1/2,0,1],[0,-2/3,1]] []"
	records, err := read(text, &polyio.Options{Fractions: true})
	require.NoError(t, err)
	assert.Equal(t, "N[[0 0] [3 0] [0 -4]] dropped", show(records))
	assert.EqualValues(t, 6, records[0].Scale)
	_, err = read(text, nil)
	assert.ErrorContains(t, err, `f:1: "1/2" is not an integer`)
	_, err = read("[[0,0],[0.333,0]]", &polyio.Options{Fractions: true})
	assert.ErrorContains(t, err, `f:1: "0.333" is not an integer`)
	_, err = read("[[1/4294967297,1/4294967299]]", &polyio.Options{Fractions: true})
	assert.ErrorContains(t, err, "64 bits")
}

func TestRowsCarryTheirTriangulation(t *testing.T) {
	const points = "[[1,0],[0,0],[0,1],[-1,-1]]"
	for _, text := range []string{
		`{"simplices": [[0,1,2],[1,2,3]], "points": ` + points +
			`, "heights": [1, "-123456789012345678901", 1.5e-3, "1/3"]}`,
		"line  coordinates  simplices  heights\n1  " + points +
			`  [[0,1,2],[1,2,3]]  ["1","-123456789012345678901","0.0015","1/3"]`,
	} {
		records := mustRead(t, text)
		assert.Equal(t, "N[[1 0] [0 0] [0 1] [-1 -1]]", show(records))
		assert.Equal(t, [][]int{{0, 1, 2}, {1, 2, 3}}, records[0].Simplices)
		assert.Equal(t, "[1/1 -123456789012345678901/1 3/2000 1/3]", fmt.Sprint(records[0].Heights))
	}
	rec := mustRead(t, `{"points": `+points+`, "simplices": null, "heights": []}`)[0]
	assert.Nil(t, rec.Simplices)
	assert.Nil(t, rec.Heights)
	check(t, []reading{
		{text: `{"points": ` + points + `, "simplices": [[0,1,-2]]}`, err: "indices of points"},
		{text: `{"points": ` + points + `, "simplices": [[[0,1,2]]]}`, err: "nested too deeply"},
		{text: `{"points": ` + points + `, "heights": [[0,1,2]]}`, err: "cannot hold a list of points"},
	})
}

func TestPALPAsPeopleKeepIt(t *testing.T) {
	const prompt = "Degrees and weights  `d1 w11 w12 ... d2 w21 w22 ...'\n" +
		"  or `#lines #columns' (= `PolyDim #Points' or `#Points PolyDim'):\n"
	inM := "M" + triangle[1:]
	check(t, []reading{
		{text: prompt + quintic + prompt, want: quinticRead},
		{text: lines("M:4 3 N:10 3 / 1 0 -1 / 0 1 -1 / M:4 3 N:10 3 / 1 0 / 0 1 / -1 -1"), want: inM + "; " + inM},
		{text: lines("M:4 3 N:10 3 / 1 1 / -1 0 / 0 -1"), want: "M[[1 1] [-1 0] [0 -1]]"},
		{text: lines("M:4 3 N:10 3 / 1 0 / 0 1"), err: "f:2: the labels on line 1 do not count"},
		{text: lines("M:4 3 N:10 3"), err: "f:1: no points follow"},
	})
	rec := mustRead(t, "1 1 1 1 1 1 6=d M:462 6 N:7 6\n")[0]
	assert.Equal(t, "M 462", fmt.Sprint(rec.Side, " ", len(rec.Points)))
}

func TestHeadingsOfAnIndex(t *testing.T) {
	const rows = "0,0\n1,2\n2,1\n3,3\n"
	check(t, []reading{
		{text: "row,col\n" + rows, want: "N[[0 0] [1 2] [2 1] [3 3]]"},
		{text: "row,x,y\n1,1,0\n2,0,1\n3,-1,-1\n", want: triangle},
		{text: "x y note\n1 1 a\n-1 0 b\n0 -1 c\n", want: "N[[1 1] [-1 0] [0 -1]]"},
		{text: "row,height\n" + rows, err: `ambiguous: column "row"`},
		{text: "name,1,2\na,1,0\nb,0,1\nc,-1,-1\n", err: "could hold names or data"},
		{text: "x,y,h11\n1,0,1\n0,1,1\n-1,-1,1\n", err: `ambiguous: column "h11"`},
		{text: "x,y\n1,0\n0,1\nx,y\n-1,-1\n", err: "f:4: the header is repeated"},
		{text: "name,x,y\na,1,0\n#2,0,1\nc,-1,-1\n", err: "f:3: ambiguous: this line may be a comment or a row"},
		{text: "1;0\n0,2\n-1,-1\n1,1\n", err: "f:1: "},
		{text: "1 0 0\n0 1 0\n0 0 1\n-1 -1 -1\n(1,1,0)\n", err: "f:5: "},
		{text: "3 good\n1 0 bad\n0 1 good\n-1 -1 good\n", err: "f:1: "},
		{text: "name x y\np 2\nq 1 0\nr 0 1\ns -1 -1\n", err: "f:2: ragged"},
		{text: "x y\nNA NA\n3 2\n1 0\n0 1\n-1 -1\n", err: "f:2: "},
		{text: "1,0\n-,-\n0,1\n-1,-1\n", err: "f:2: "},
		{text: "id,corners\n1,\"[[1,0],[0,1],[-1,-1]]\"\n", err: "f:2: "},
	})
}
