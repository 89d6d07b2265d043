package eql

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func testRefiner(t *testing.T, d *Data) (r *refiner, x, y, z expr) {
	t.Helper()
	s, err := newSearch(d, nil)
	require.NoError(t, err)
	return s.refiner(t.Context(), 0), s.vars[0].expr(), s.vars[1].expr(), s.vars[2].expr()
}

// tangle has shared functions, real and simple powers, and a unit of three arguments.
func tangle(x, y, z expr) expr {
	sinusoid, bracket := of(Sin, mul(x, y).times(0.7), constant(0.2)), sum(mul(x, z).times(1.3), power(y, 0.37), constant(2))
	return sum(mul(power(sinusoid, 2), power(bracket, -0.5)), mul(sinusoid, power(z, -1.2)).times(3),
		power(bracket, 1.7).times(0.01),
		apply(mixer, x, of(Log, bracket), z.times(0.4)),
		mul(of(Cos, x.times(2)), of(Exp, y.times(-0.3))), power(sum(x, y.times(-1)), 2))
}

func TestTapeAgainstNetworkAndFiniteDifferences(t *testing.T) {
	r, x, y, z := testRefiner(t, sample(1, 50, 3, 0.5, 2, 0, quadric))
	e, n := tangle(x, y, z), len(r.few.y)
	model := compile(r.plain, e)
	for _, f := range []freedom{unnamed, unity, linear, freeCoefficients, freeCoefficients | freeExponents | freePowers} {
		r.tape.load(e, r.few, f)
		again := compile(r.plain, r.tape.read())
		for i, row := range r.train.X {
			require.InDelta(t, model.Predict(row), r.tape.top().value[i], 1e-13)
			require.InDelta(t, model.Predict(row), again.Predict(row), 1e-13)
		}
		r.tape.backward()
		w := r.tape.weights()
		for k, old := range w {
			w[k] = old + 1e-6
			r.tape.try(w)
			up := append([]float64{}, r.tape.residuals...)
			w[k] = old - 1e-6
			r.tape.try(w)
			w[k] = old
			for i, down := range r.tape.residuals {
				require.InDelta(t, (up[i]-down)/2e-6, r.tape.jacobian[k*n+i], 1e-7, "freedom %d, constant %d", f, k)
			}
		}
	}
}

func TestRewritingKeepsTheFunction(t *testing.T) {
	r, x, y, z := testRefiner(t, sample(1, 50, 3, 0.5, 2, 0, quadric))
	square := sum(mul(x, x), mul(x, y).times(-4), mul(y, y).times(4))
	e := sum(tangle(x, y, z), of(Exp, square.times(-0.1)), of(Log, x.times(2)), of(Log, power(y, 3)).times(-1),
		mul(z, power(sum(x, y), -1)), of(Sin, of(Arctan, z)), of(Cos, of(Arcsin, x.times(0.3))))
	model, variants := compile(r.plain, e), append(rewritings(e), tidy(e))
	require.Greater(t, len(variants), 12)
	for _, v := range variants {
		other := compile(r.plain, v)
		for _, row := range r.train.X {
			require.InDelta(t, model.Predict(row), other.Predict(row), 1e-12)
		}
	}
}

func TestPoleBetweenRowsIsRejected(t *testing.T) {
	r, x, _, _ := testRefiner(t, sample(1, 100, 3, -1, 1, 0, quadric))
	for offset, defined := range map[float64]bool{0.5: false, 1.5: true, -1.5: true} {
		_, ok := r.judge(power(sum(x, constant(offset)), -1), r.few, r.held)
		require.Equal(t, defined, ok)
	}
}

func TestVerdicts(t *testing.T) {
	product := func(x []float64) float64 { return x[0] * x[1] / x[2] }
	bent := func(size float64) func(x []float64) float64 {
		return func(x []float64) float64 { return product(x) + size*math.Sin(3*x[0]*x[2]) }
	}
	rounded := func(d *Data) *Data {
		for i, row := range d.X {
			for j, v := range row {
				row[j] = math.Round(v*1e5) / 1e5
			}
			d.Y[i] = math.Round(d.Y[i]*1e5) / 1e5
		}
		return d
	}
	uneven := sample(1, 1000, 3, 1, 3, 1, func([]float64) float64 { return 0 })
	for i, x := range uneven.X {
		uneven.Y[i] = product(x) + 0.001*math.Pow(product(x), 3)*uneven.Y[i]
	}
	for i, c := range []struct {
		d    *Data
		want Verdict
	}{
		{sample(1, 1000, 3, 1, 3, 0, product), Exact},
		{rounded(sample(1, 1000, 3, 1, 3, 0, product)), Exact},
		{sample(1, 1000, 3, 1, 3, 1e-9, product), WithinNoise},
		{sample(1, 1000, 3, 1, 3, 0.1, product), WithinNoise},
		{uneven, WithinNoise},
		{sample(1, 300, 300, 1, 3, 0.01, product), WithinNoise},
		{sample(1, 1000, 3, 1, 3, 0, bent(1e-10)), Approximate},
		{rounded(sample(1, 1000, 3, 1, 3, 0, bent(1e-3))), Approximate},
		{sample(1, 1000, 3, 1, 3, 0.1, bent(0.1)), Approximate},
	} {
		r, x, y, z := testRefiner(t, c.d)
		e, ok := r.judge(apply(Div, mul(x, y), z), r.all, r.allHeld)
		require.True(t, ok)
		require.Equal(t, c.want, r.verdict(e, nil), "case %d", i)
	}
}
