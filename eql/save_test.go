package eql

import (
	"bytes"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
)

func TestReloadPredictsTheSameBits(t *testing.T) {
	d := sample(1, 50, 3, 1990, 2020, 0, quadric)
	for seed := range uint64(20) {
		m := randomModel(seed, d, float64(seed)/20, everyUnit(2), everyUnit(1), Dense(1, Identity))
		m.net = m.net.compact(0)
		loaded, err := Load(saved(t, m), hypot, mixer)
		require.NoError(t, err)
		for _, x := range d.X {
			require.Equal(t, math.Float64bits(m.Predict(x)), math.Float64bits(loaded.Predict(x)))
		}
		require.Equal(t, saved(t, m), saved(t, loaded))
	}
}

func TestNetworkReloads(t *testing.T) {
	n, err := NewNetwork(3, everyUnit(1), Dense(2, mixer))
	require.NoError(t, err)
	var file bytes.Buffer
	require.NoError(t, n.Save(&file))
	loaded, err := LoadNetwork(file.Bytes(), hypot, mixer)
	require.NoError(t, err)
	require.Equal(t, n.Layers(), loaded.Layers())
	require.Equal(t, n.w, loaded.w)
	_, err = Load(file.Bytes(), hypot, mixer)
	require.ErrorContains(t, err, "not a saved model")
	_, err = LoadNetwork([]byte(golden(t)))
	require.ErrorContains(t, err, "not a saved network")
}

func golden(tb testing.TB) string {
	tb.Helper()
	data, err := os.ReadFile("testdata/model-v1.json")
	require.NoError(tb, err)
	return string(data)
}

func TestVersion1StillLoads(t *testing.T) {
	m, err := Load([]byte(golden(t)))
	require.NoError(t, err)
	require.Equal(t, []string{"t", "year"}, m.Inputs())
	// At (5, 2010) the scaled inputs are 2 and 1.
	require.InDelta(t, 7+3*(0.5*math.Sin(2*2+1)+2*(2*(1+3))-1*(1*(2-1))+0.25), m.Predict([]float64{5, 2010}), 1e-13)
	require.True(t, math.IsNaN(m.Predict([]float64{5})))
}

func TestDamagedModels(t *testing.T) {
	for _, c := range [][3]string{
		{`"version": 1`, `"version": 2`, "format version 2"},
		{"facetwork/eql", "other", "not a saved model"},
		{`"sin"`, `"erf"`, `unit "erf"`},
		{"[2, 0, 1]", "[2, 0]", "5 rows of 3 weights"},
		{`"count": 2`, `"count": 4000000000`, "0 to 4096 units"},
		{`"scale": 2`, `"scale": 0`, "scale"},
		{`"year"`, `"t"`, "repeated"},
		{"0.25", "null", "a weight is null"},
		{"0.25", "1e999", "damaged"},
	} {
		_, err := Load([]byte(strings.Replace(golden(t), c[0], c[1], 1)))
		require.ErrorContains(t, err, c[2])
	}
}

func FuzzLoad(f *testing.F) {
	f.Add([]byte(golden(f)))
	f.Add([]byte(`{"format": "facetwork/eql-network", "version": 1, "inputs": 1,
		"layers": [{"units": [{"unit": "sin", "count": 2}], "weights": [[1, 2], [3, 4]]}]}`))
	f.Add(saved(f, randomModel(1, sample(1, 5, 3, 0, 1, 0, quadric), 0.5,
		Layer{Units: []Group{{Div, 1}, {Log, 1}, {Exp, 1}}}, Dense(1, ReLU))))
	f.Fuzz(func(t *testing.T, data []byte) {
		if n, err := LoadNetwork(data); err == nil {
			inputs, _ := n.Dims()
			_, err := n.Predict(mat.NewDense(1, inputs, nil))
			require.NoError(t, err)
		}
		m, err := Load(data)
		if err != nil {
			return
		}
		again, err := Load(saved(t, m))
		require.NoError(t, err)
		x := make([]float64, len(m.Inputs()))
		require.Equal(t, math.Float64bits(m.Predict(x)), math.Float64bits(again.Predict(x)))
		_, _ = m.Quadratic()
		if f, err := m.Formula(); err == nil {
			require.NotEmpty(t, f.String()+f.LaTeX()+f.SymPy()+f.Go())
		}
	})
}
