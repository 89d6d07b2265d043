package examples

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
)

// plainly runs a program with no flag added, and returns all that it prints.
func plainly(t *testing.T, line, stdin string) (text string, status int) {
	words := strings.Fields(line)
	cmd := exec.CommandContext(t.Context(), filepath.Join(programs, words[0]), words[1:]...)
	cmd.Stdin = strings.NewReader(stdin)
	output, _ := cmd.CombinedOutput() // the status says how it ended
	require.NotNil(t, cmd.ProcessState)
	return string(output), cmd.ProcessState.ExitCode()
}

func TestLimitsHoldInsideAHull(t *testing.T) {
	points, err := json.Marshal(testenv.RandomPoints[[]int64](rand.New(rand.NewPCG(1, 1)), 24, 60, 1))
	require.NoError(t, err)
	withMemory := []string{"hull", "count -lattice-points", "count -frst"}
	for _, program := range append([]string{"polytope", "estimate", "facets", "verify"}, withMemory...) {
		text, status := plainly(t, program+" -timeout 100ms -", string(points))
		assert.Equal(t, 1, status, program)
		assert.Contains(t, text, "stopped by -timeout", program)
	}
	for _, program := range withMemory {
		text, status := plainly(t, program+" -memory 4 -", string(points))
		assert.Equal(t, 1, status, program)
		assert.Contains(t, text, "too many faces for 4 MiB", program)
	}
}

func TestATimeoutEndsAStepThatTakesNoContext(t *testing.T) {
	silent, open, err := os.Pipe()
	require.NoError(t, err)
	defer func() { _, _ = silent.Close(), open.Close() }()
	cmd := command(t, "verify -timeout 1ms -")
	cmd.Stdin = silent
	text, err := cmd.CombinedOutput()
	assert.Error(t, err)
	assert.Contains(t, string(text), "stopped by -timeout")
}

func TestTheDualOfACyclicPolytope(t *testing.T) {
	// Its inequalities are the points -8 to 8 of the moment curve, less their mean.
	var text strings.Builder
	text.WriteString("H-representation\nbegin\n17 9 rational\n")
	power := func(x, k int64) *big.Int { return new(big.Int).Exp(big.NewInt(x), big.NewInt(k), nil) }
	for x := int64(-8); x <= 8; x++ {
		text.WriteString("17")
		for k := int64(1); k <= 8; k++ {
			entry := new(big.Int)
			for y := int64(-8); y <= 8; y++ {
				entry.Add(entry, power(x, k)).Sub(entry, power(y, k))
			}
			fmt.Fprint(&text, " ", entry)
		}
		text.WriteString("\n")
	}
	text.WriteString("end\n")
	vertices, status := plainly(t, "hull -", text.String())
	require.Zero(t, status, vertices)
	for _, given := range []string{text.String(), vertices} {
		rows, stderr, _ := run(t, "verify -game neighbourly -", given)
		require.Len(t, rows, 1, stderr)
		assert.Equal(t, []string{"935", "17", "1"}, []string{rows[0]["vertices"], rows[0]["facets"], rows[0]["value"]})
	}
}
