package polyio_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
)

// The two polytopes of the quintic, whose Hodge numbers are (1, 101).
const (
	mRows  = "1 1 1 1 -4\n0 5 0 0 -5\n0 0 5 0 -5\n0 0 0 5 -5\n"
	nRows  = "1 0 0 0 -1\n0 1 0 0 -1\n0 0 1 0 -1\n0 0 0 1 -1\n"
	mList  = "[[1,0,0,0],[1,5,0,0],[1,0,5,0],[1,0,0,5],[-4,-5,-5,-5]]"
	nList  = "[[1,0,0,0],[0,1,0,0],[0,0,1,0],[0,0,0,1],[-1,-1,-1,-1]]"
	labels = "M:126 5 N:6 5 H:1,101 [-200]"
)

// hodgeNumbers returns "h11,h21" for each record, or "open".
func hodgeNumbers(t *testing.T, records []polyio.Record) string {
	t.Helper()
	var all []string
	for _, rec := range records {
		if rec.SideOpen != nil {
			all = append(all, "open")
			continue
		}
		p, err := lattice.NewPolytope(rec.Points)
		require.NoError(t, err)
		h, err := p.Hodge(t.Context(), rec.Side)
		require.NoError(t, err)
		all = append(all, fmt.Sprintf("%d,%d", h.H11, h.H21))
	}
	return strings.Join(all, " ")
}

func TestEvidenceDecidesTheSide(t *testing.T) {
	for _, text := range []string{
		"4 5 H:1,101 [-200]\n" + mRows,
		"4 5 H:1,101 [-200]\n" + nRows,
		"4 5 h11=1, h21=101\n" + mRows,
		"4 5 lattice M\n" + mRows,
		labels + "\n4 5\n" + mRows,
		labels + "\n" + mRows,
		labels + "\n" + nRows,
		"H:1,101 [-200]\n4 5\n" + mRows,
		"# " + labels + "\n4 5\n" + mRows,
		"# " + labels + "\n" + mList,
		"The quintic, (h11, h21) = (1, 101)\n" + mList,
		"# lattice: M\n" + mList,
		`{"vertices": ` + mList + `, "h11": 1, "h21": 101}`,
		`{"vertices": ` + nList + `, "h11": 1, "h21": 101}`,
		`{"H11": "1", "vertices": ` + mList + `}`,
		`{"hodge": [1, 101], "vertices": ` + mList + `}`,
		`{"vertices": 5, "lattice": "M", "affine_normal_form": [[0]], "normal_form": ` + mList + `}`,
		`{"normal_form": ` + mList + `, "points": ` + nList + `}`,
		`{"input_lattice": "M", "lattice": "N", "coordinates": ` + nList + `}`,
		"M(1, 0, 0, 0),\nM(1, 5, 0, 0),\nM(1, 0, 5, 0),\nM(1, 0, 0, 5),\nM(-4, -5, -5, -5)\nin 4-d lattice M\n",
		"(1, 0, 0, 0),\n(1, 5, 0, 0),\n(1, 0, 5, 0),\n(1, 0, 0, 5),\n(-4, -5, -5, -5)\nin 4-d lattice M\n",
		"[M(1, 0, 0, 0), M(1, 5, 0, 0), M(1, 0, 5, 0), M(1, 0, 0, 5), M(-4, -5, -5, -5)]",
		"h11,h12,vertices\n1,101,\"" + mList + "\"\n",
		"name;lattice;vertices\nquintic;M;" + mList + "\n",
		"x,y,z,w,lattice\n1,0,0,0,M\n1,5,0,0,M\n1,0,5,0,M\n1,0,0,5,M\n-4,-5,-5,-5,M\n",
		"5 1 1 1 1 1 " + labels + "\n4 5  Vertices of P\n" + mRows,
	} {
		assert.Equal(t, "1,101", hodgeNumbers(t, mustRead(t, text)), text)
	}
}

func TestSidesOfSeveralRecords(t *testing.T) {
	const sage = "N(1,0,0,0),\nN(0,1,0,0),\nN(0,0,1,0),\nN(0,0,0,1),\nN(-1,-1,-1,-1)\nin 4-d lattice N\n"
	for text, want := range map[string]string{
		"# h11=1 h21=101\n" + mList + "\n" + nList:                                      "1,101 101,1",
		"# h11=1 h21=101\n4 5\n" + mRows + "# h11=101 h21=1\n4 5\n" + mRows:             "1,101 101,1",
		"4 5 " + labels + "\n" + mRows + "4 5\n" + nRows:                                "1,101 1,101",
		sage + strings.ReplaceAll(sage, "N", "M"):                                       "1,101 101,1",
		"5 1 1 1 1 1 " + labels + "\n2 3  Normal form of vertices of P\n1 0 -1\n0 1 -1": "1,101 open",
	} {
		assert.Equal(t, want, hodgeNumbers(t, mustRead(t, text)), text)
	}
}

func TestTheSideIsNeverGuessed(t *testing.T) {
	for text, want := range map[string]string{
		"4 5  Vertices of P\n" + mRows:                                        "no M: label",
		"4 5  Normal form of vertices of P    perm=40321\n" + mRows:           "no M: label",
		"4 5  Affine normal form\n5 0 0 0 0\n0 5 0 0 0\n0 0 5 0 0\n0 0 0 5 0": "no M: label",
		"4 5 H:2,86\n" + mRows:                                                "neither side",
		"4 5 " + labels + "\n" + nRows:                                        "labelled M",
		`{"vertices": ` + mList + `, "h11": 3, "h21": 101}`:                   "neither side",
		`{"vertices": ` + nList + `, "h11": 1, "lattice": "M"}`:               "labelled M",
		`{"vertices": [[1,0],[1,1],[0,1],[-1,0],[-1,-1],[0,-1]], "h11": 4}`:   "both sides",
	} {
		assert.ErrorContains(t, mustRead(t, text)[0].SideOpen, want, text)
	}
	assert.NoError(t, mustRead(t, "2 3  Vertices of P\n2 0 -2\n0 2 -2\n")[0].SideOpen, "it has no dual")
}

func TestOneAnswerOfPALPIsOnePolytope(t *testing.T) {
	poly := testenv.Program(t, "poly.x")
	const input = "5 1 1 1 1 1\n4 5\n" + mRows + "6 1 1 1 1 2\n"
	for want, options := range map[string][]string{
		"1,101 1,101 1,103": {"-fgv", "-gv", "-fgN", "-fgp", "-fge", "-fgd", "-fgpvemdN", "-fe", "-e", "-fd", "-feN"},
		"101,1 101,1 103,1": {"-fgvD", "-fgeD"},
		"open open open":    {"-fv", "-v", "-fN", "-fp", "-fve", "-fvN", "-fA"},
	} {
		for _, option := range options {
			assert.Equal(t, want, hodgeNumbers(t, mustRead(t, run(t, input, poly, option))), option)
		}
	}
	_, err := read(run(t, input, poly, "-fg"), nil)
	assert.ErrorContains(t, err, "f:2: no points follow these labels")
}
