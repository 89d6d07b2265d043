package exact

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestScratchAgreesWithVectors(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	number := func() Int {
		x := big.NewInt(random.Int64N(13) - 6)
		return FromBig(x.Lsh(x, uint(21*random.IntN(7)))).Add(New(random.Int64N(3) / 2))
	}
	var s Scratch
	for range 5000 {
		a, b, v, w := number(), number(), make(Vector, 1+random.IntN(4)), make(Vector, 4)
		want, dot := make(Vector, len(v)), Int{}
		for j := range v {
			v[j], w[j] = number(), number()
			want[j] = Cross(a, v[j], b, w[j])
			dot = dot.Add(v[j].Mul(w[j]))
		}
		want.MakePrimitive()
		require.Zero(t, want.Compare(s.Combine(a, v, b, w)), "%v %v %v %v", a, v, b, w)
		require.Zero(t, dot.Cmp(s.Dot(v, w)))
		require.Zero(t, dot.Cmp(v.Dot(w)))
	}
}
