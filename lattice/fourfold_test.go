package lattice_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
)

func newtonPolytope(t *testing.T, weights string) *lattice.Polytope {
	for r, err := range polyio.Read(strings.NewReader(weights), "weights", nil) {
		require.NoError(t, err)
		p, err := lattice.NewPolytope(r.Points)
		require.NoError(t, err)
		return p
	}
	return nil
}

func TestTheSexticFourfoldAndItsMirror(t *testing.T) {
	p := newtonPolytope(t, "6 1 1 1 1 1 1")
	h, err := p.Hodge(t.Context(), lattice.M)
	require.NoError(t, err)
	assert.Equal(t, lattice.Hodge{H11: 1, H31: 426, H22: 1752, Favourable: true}, h)
	h, err = p.Hodge(t.Context(), lattice.N)
	require.NoError(t, err)
	assert.Equal(t, lattice.Hodge{H11: 426, H31: 1, H22: 1752, Favourable: true}, h)

	for text, want := range map[string]bool{"426": true, "-425": false} {
		var filter lattice.Filter
		require.NoError(t, filter.H31.UnmarshalText([]byte(text)))
		keep, err := filter.Keeps(t.Context(), p, lattice.M)
		require.NoError(t, err)
		assert.Equal(t, want, keep, text)
	}
	keep, err := lattice.Filter{H31: lattice.Between(0, 9)}.Keeps(t.Context(), newtonPolytope(t, "5 1 1 1 1 1"), lattice.M)
	require.NoError(t, err)
	assert.False(t, keep, "a threefold has no h31")
}

func TestAllHodgeNumbersOfFourfoldsAgainstPALP(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(5, 0)), map[[6]int]bool{}
	var systems strings.Builder
	for len(seen) < 900 {
		w := [6]int{1 + random.IntN(3)}
		for i := 1; i < len(w); i++ {
			w[i] = w[i-1] + random.IntN(i+1)
		}
		if !seen[w] && hasUnitGCD(w) {
			seen[w] = true
			fmt.Fprintln(&systems, w[0]+w[1]+w[2]+w[3]+w[4]+w[5], w[0], w[1], w[2], w[3], w[4], w[5])
		}
	}
	palp := exec.CommandContext(t.Context(), testenv.Program(t, "poly.x"), "-fg")
	palp.Stdin = strings.NewReader(systems.String())
	output, err := palp.Output()
	require.NoError(t, err)

	compared, withH21 := 0, 0
	for line := range strings.Lines(string(output)) {
		_, want, reflexive := strings.Cut(strings.TrimSpace(line), " H:")
		if !reflexive || compared == 200 {
			continue
		}
		weights, _, _ := strings.Cut(line, " M:")
		h, err := newtonPolytope(t, weights).Hodge(t.Context(), lattice.M)
		require.NoError(t, err)
		chi, _ := h.Euler(5)
		assert.Equal(t, want, fmt.Sprintf("%d,%d,%d [%d]", h.H11, h.H21, h.H31, chi), weights)
		assert.Equal(t, chi, 4+2*h.H11-4*h.H21+2*h.H31+h.H22, "the alternating sum of the Hodge diamond")
		compared++
		withH21 += min(h.H21, 1)
	}
	assert.Equal(t, 200, compared)
	assert.Greater(t, withH21, 10)
}

func hasUnitGCD(w [6]int) bool {
	g := 0
	for _, b := range w {
		for b != 0 {
			g, b = b, g%b
		}
	}
	return g == 1
}
