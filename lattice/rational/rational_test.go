package rational

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/lattice"
)

func TestConversionsRefuseWhatTheOtherTypeCannotHold(t *testing.T) {
	for text, want := range map[string]error{
		"[[0,0],[1/2,0],[0,1]]":                 ErrNotLattice,
		"[[0,0],[9223372036854775808,0],[0,1]]": lattice.ErrOverflow,
	} {
		p, err := Read(t.Context(), strings.NewReader(text), "in")
		require.NoError(t, err)
		_, err = ToLattice(t.Context(), p)
		require.ErrorIs(t, err, want)
	}
	segment, err := lattice.NewPolytope([]lattice.Point{{0, 0}, {2, 1}})
	require.NoError(t, err)
	_, err = FromLattice(t.Context(), segment)
	require.ErrorIs(t, err, ErrFlat)
}
