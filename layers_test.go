package facetwork

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/facetwork/facetwork/"

// below says what each top-level directory may import besides itself and internal.
var below = map[string][]string{
	"examples":    {"estimate", "features", "triangulate", "normalform", "lattice", "eql", "hopper"},
	"estimate":    {"features", "triangulate", "normalform", "lattice", "eql"},
	"features":    {"triangulate", "normalform", "lattice"},
	"triangulate": {"normalform", "lattice"},
	"normalform":  {"lattice"},
	"lattice":     {},
	"hopper":      {},
	"eql":         {},
	"internal":    {},
}

func goList(t *testing.T, format string, patterns ...string) [][]string {
	output, err := exec.CommandContext(t.Context(), "go", append([]string{"list", "-f", format}, patterns...)...).Output()
	require.NoError(t, err)
	var rows [][]string
	for line := range strings.Lines(string(output)) {
		rows = append(rows, strings.Fields(line))
	}
	require.NotEmpty(t, rows)
	return rows
}

func TestImportsPointDown(t *testing.T) {
	for _, row := range goList(t, `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		from, ok := strings.CutPrefix(row[0], module)
		if !ok {
			continue
		}
		top, _, _ := strings.Cut(from, "/")
		require.Contains(t, below, top)
		for _, imported := range row[1:] {
			if to, ok := strings.CutPrefix(imported, module); ok {
				layer, _, _ := strings.Cut(to, "/")
				allowed := layer == top || layer == "internal" || slices.Contains(below[top], layer)
				assert.True(t, allowed, "%s imports %s", from, to)
			}
		}
	}
}

func TestLibrariesCompileNoHeavyDependency(t *testing.T) {
	libraries := []string{"./lattice", "./lattice/polyio", "./normalform", "./triangulate", "./features", "./estimate", "./eql",
		"./hopper", "./hopper/games", "./hopper/brain", "./hopper/rundir", "./normalform/census", "./normalform/reflexive"}
	for _, row := range goList(t, `{{.ImportPath}} {{join .Deps " "}}`, libraries...) {
		for _, heavy := range []string{"parquet", "gonum.org/v1/plot", "bbolt", "nats", "cbor"} {
			assert.NotContains(t, strings.Join(row[1:], " "), heavy, row[0])
		}
	}
}

// Each of these slows the start of a program. Package net, which Parquet needs, links the C library.
func TestProgramsLinkOnlyWhatTheyUse(t *testing.T) {
	deps := map[string]string{}
	for _, row := range goList(t, `{{.ImportPath}} {{join .Deps " "}}`, "./examples/...") {
		deps[strings.TrimPrefix(row[0], module+"examples/")] = strings.Join(row, " ")
	}
	for programs, unused := range map[string][]string{
		"hull verify dstep generate":                  {" net ", "cbor", "nats", "parquet", "gonum.org/v1/plot"},
		"polytope count threefold":                    {"cbor", "nats", "bbolt", "gonum.org/v1/plot"},
		"estimate facets label":                       {"nats", "gonum.org/v1/plot"},
		"fit hirsch monotone neighbourly hopperpaper": {"cbor", "nats", "parquet"},
	} {
		for program := range strings.FieldsSeq(programs) {
			require.Contains(t, deps, program)
			for _, heavy := range unused {
				assert.False(t, strings.Contains(deps[program], heavy), "%s links %s", program, heavy)
			}
		}
	}
}

// So an example builds in another module, beside a copy of examples/internal.
func TestExamplesImportOnlyPublicPackagesAndTheirHelpers(t *testing.T) {
	for _, row := range goList(t, `{{.ImportPath}} {{join .Imports " "}}`, "./examples/...") {
		for _, imported := range row[1:] {
			assert.False(t, strings.HasPrefix(imported, module+"internal/"), "%s imports %s", row[0], imported)
		}
	}
}
