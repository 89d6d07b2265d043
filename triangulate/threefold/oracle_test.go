package threefold

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
)

func TestAgainstCYTools(t *testing.T) {
	rows := references(t)
	require.Len(t, rows, 47)
	for _, r := range rows {
		f := familyOfPoints(t, r.Points)
		assert.Equal(t, lattice.Hodge{H11: r.H11, H21: r.H21, Favourable: r.Favourable}, f.Hodge())
		assert.Len(t, f.Basis(), r.H11)
		a := ambientOf(t, f, r.Simplices)
		x := a.Threefold()
		var numbers [][4]int64
		for _, k := range x.Intersections() {
			numbers = append(numbers, [4]int64{int64(k.I), int64(k.J), int64(k.K), k.Value})
		}
		assert.Equal(t, r.Intersections, numbers, r.H11)
		assert.Equal(t, r.C2, x.C2()[1:len(r.Points)], r.H11)

		mori := must(a.Mori(t.Context()))
		tip := must(mori.Tip(t.Context()))
		assert.Less(t, tip.Gap, 1e-9)
		assert.GreaterOrEqual(t, slices.Min(must(mori.Volumes(tip.Point))), 1.0)
	}
}

// moriOutput reads what mori.x -PgmD prints.
type moriOutput struct{ lines []string }

func (o *moriOutput) next() []string {
	words := strings.Fields(o.lines[0])
	o.lines = o.lines[1:]
	return words
}

// seek moves past the next line that holds a word, and returns its first number.
func (o *moriOutput) seek(word string) (n int, found bool) {
	at := slices.IndexFunc(o.lines, func(line string) bool { return strings.Contains(line, word) })
	if at < 0 {
		return 0, false
	}
	o.lines = o.lines[at:]
	return must(strconv.Atoi(o.next()[0])), true
}

func (o *moriOutput) integers() (row []int64) {
	for _, word := range o.next() {
		if v, err := strconv.ParseInt(word, 10, 64); err == nil {
			row = append(row, v)
		}
	}
	return row
}

func (o *moriOutput) sets() (sets [][]int) {
	for _, bits := range o.next() {
		var set []int
		for i, bit := range bits {
			if bit == '1' {
				set = append(set, i)
			}
		}
		sets = append(sets, set)
	}
	return sets
}

// compareWithMori compares each triangulation that PALP finds of one polytope. PALP
// lists the points interior to facets after the others, and the origin last.
func compareWithMori(t *testing.T, o *moriOutput) (triangulations, nonSimplicial int) {
	o.seek("points of P*")
	rows := [4][]int64{o.integers(), o.integers(), o.integers(), o.integers()}
	var points []lattice.Point
	for i := range rows[0] {
		points = append(points, lattice.Point{rows[0][i], rows[1][i], rows[2][i], rows[3][i]})
	}
	f := familyOfPoints(t, points)
	for _, more := o.seek("Triangulation"); more; _, more = o.seek("Triangulation") {
		simplices := o.sets()
		for i := range simplices {
			simplices[i] = append(simplices[i], f.origin)
		}
		frst := must(triangulate.NewTriangulation(t.Context(), f.config, simplices))
		a, err := f.Ambient(t.Context(), frst)
		if err != nil {
			// PALP also lists a few triangulations that are not regular.
			require.ErrorIs(t, err, ErrNotRegular)
			proof := must(frst.Regularity(t.Context()))
			assert.True(t, !proof.Regular() && frst.Verify(proof))
			continue
		}
		o.seek("SR-ideal")
		assert.ElementsMatch(t, o.sets(), a.StanleyReisnerIdeal(), points)

		var want, got [][]int64
		n, _ := o.seek("MORI GENERATORS")
		for range n {
			want = append(want, o.integers())
		}
		for _, curve := range must(a.Mori(t.Context())).Curves() {
			got = append(got, curve.Dense(len(f.toric)))
		}
		assert.ElementsMatch(t, want, got, points)
		triangulations++
		if n > f.ToricRank() {
			nonSimplicial++
		}
	}
	return triangulations, nonSimplicial
}

func TestMoriConesAgainstPALP(t *testing.T) {
	program := testenv.Program(t, "mori.x")
	seen, polytopes, triangulations, nonSimplicial := 0, 0, 0, 0
	for p, err := range polyio.NPolytopes(testenv.Data(t, "ks-h11-1-to-5.txt.gz")) {
		require.NoError(t, err)
		if seen++; seen%27 != 0 {
			continue
		}
		cmd := exec.CommandContext(t.Context(), program, "-fDPgm")
		cmd.Stdin = bytes.NewReader(must(polyio.AppendPALP(nil, p.Vertices(), "")))
		output, err := cmd.Output()
		if err != nil || !bytes.Contains(output, []byte("MORI GENERATORS")) {
			continue // PALP triangulates only facets with few points
		}
		all, hard := compareWithMori(t, &moriOutput{strings.Split(string(output), "\n")})
		polytopes, triangulations, nonSimplicial = polytopes+1, triangulations+all, nonSimplicial+hard
	}
	t.Logf("%d FRSTs of %d polytopes, %d with a cone that is not simplicial", triangulations, polytopes, nonSimplicial)
	assert.GreaterOrEqual(t, polytopes, 200)
	assert.Greater(t, nonSimplicial, 100)
}

// scipyTips solves each least-distance problem through Lawson and Hanson's
// reduction to non-negative least squares, which shares no step with our method.
const scipyTips = `
import json, sys, numpy
from scipy.optimize import nnls
tips = []
for rows in json.load(sys.stdin):
    a = numpy.array(rows, dtype=float)
    e = numpy.vstack([a.T, numpy.full(len(a), 1e-3)])
    unit = numpy.eye(len(e))[-1]
    residual = e @ nnls(e, unit, maxiter=100000)[0] - unit
    tips.append(list(-1e3 * residual[:-1] / residual[-1]))
json.dump(tips, sys.stdout)
`

func TestTipsAgainstScipy(t *testing.T) {
	// Debian's python3-scipy installs for the system's Python, whatever is first on the path.
	python := testenv.Program(t, "/usr/bin/python3", "python3")
	if exec.Command(python, "-c", "import scipy").Run() != nil {
		testenv.Program(t, "python3-scipy") // no such program: skips, or fails where peers are required
	}
	var problems [][][]int64
	var ours [][]float64
	for _, a := range randomAmbients(t, 3, 50, 50) {
		for _, cone := range []*Cone{must(a.Mori(t.Context())), must(a.WallCurves())} {
			var rows [][]int64
			for _, row := range cone.Inequalities() {
				rows = append(rows, row.Dense(a.family.ToricRank()))
			}
			problems = append(problems, rows)
			ours = append(ours, must(cone.Tip(t.Context())).Point[:a.family.ToricRank()])
		}
	}
	cmd := exec.CommandContext(t.Context(), python, "-c", scipyTips)
	cmd.Stdin = bytes.NewReader(must(json.Marshal(problems)))
	var theirs [][]float64
	require.NoError(t, json.Unmarshal(must(cmd.Output()), &theirs))
	require.Len(t, theirs, len(ours))
	worst, largest := 0.0, 0
	for i := range ours {
		worst = max(worst, floats.Distance(ours[i], theirs[i], 2)/floats.Norm(ours[i], 2))
		largest = max(largest, len(ours[i]))
	}
	t.Logf("%d tips of rank up to %d differ by at most %.1g of their length", len(ours), largest, worst)
	assert.Less(t, worst, 1e-7)
	assert.Greater(t, largest, 45)
}
