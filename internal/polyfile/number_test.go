package polyfile

import (
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/textio"
)

func parseInteger(text []byte) (int64, error) {
	x, err := (&reader{Input: new(textio.Input)}).number(text, Integers)
	return x.Int, err
}

// math/big is the oracle for every spelling that is accepted.
func FuzzInteger(f *testing.F) {
	for _, seed := range []string{"-12", "1.50e1", "300e-2", "-9223372036854775808", "0.000", "+.0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		v, err := parseInteger([]byte(s))
		if err != nil || strings.Contains(s, "/") { // big.Rat reads 010/2 as octal.
			return
		}
		want, ok := new(big.Rat).SetString(s)
		require.True(t, ok)
		require.Equal(t, want.String(), new(big.Rat).SetInt64(v).String())
	})
}

// The fast path for aligned rows must agree with reading word by word.
func FuzzColumns(f *testing.F) {
	for _, seed := range []string{"   1  -2 -13 100", "    1   -2 -100", "   1 2 3"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got := make([]int64, 8)
		n := parseColumns(text, got)
		if n == 0 {
			return
		}
		var want []int64
		for field, rest := textio.CutField(text); len(field) > 0; field, rest = textio.CutField(rest) {
			v, err := parseInteger(field)
			require.NoError(t, err)
			want = append(want, v)
		}
		require.Equal(t, want, slices.Clip(got[:n]))
	})
}
