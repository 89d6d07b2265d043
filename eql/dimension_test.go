package eql

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestParseDimension(t *testing.T) {
	for text, want := range map[string]Dimension{
		"1": {}, "mrad": {}, "km/h": {"m": 1, "s": -1}, " kg m^-3 ": {"kg": 1, "m": -3}, "m/s/s": {"m": 1, "s": -2},
		"J/(kg*K)": {"m": 2, "s": -2, "K": -1}, "(m/s)**2": {"m": 2, "s": -2}, "1/min": {"s": -1},
		"µg·Hz": {"kg": 1, "s": -1},
		"ohm*F": {"s": 1}, "H/Ω": {"s": 1}, "hPa*L/MeV": {}, "T*m^2/Wb": {}, "mmol": {"mol": 1},
	} {
		got, err := ParseDimension(text)
		require.NoError(t, err, text)
		require.Equal(t, want, got, text)
	}
	for text, want := range map[string]string{
		"": "missing", "m/": "missing", "m**": "missing", "(m": "closing bracket", "m)": "cannot read",
		"m^0.5":  "cannot read",
		"J/kg K": "brackets must say", "J/kg*K": "brackets must say", "m2": "written with ^", "furlong": "not an SI unit",
		"k": "not an SI unit", "(m^99)^2": "beyond 99",
	} {
		_, err := ParseDimension(text)
		require.ErrorContains(t, err, want, text)
	}
}

func FuzzParseDimension(f *testing.F) {
	f.Add("J/(kg*K)^2")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := ParseDimension(text); err == nil && len(text) < 90 {
			ratio, err := ParseDimension("(" + text + ")/(" + text + ")")
			require.NoError(t, err)
			require.Empty(t, ratio)
		}
	})
}

// With g all but constant, only its dimension can show that it is in the law.
func TestDimensionsSupplyWhatTheDataCannot(t *testing.T) {
	d := sample(1, 60, 4, 1, 2, 0, quadric)
	d.Names, d.Target = []string{"length", "g", "mass", "swing"}, "period"
	for i, x := range d.X {
		x[1] = 9.81
		d.Y[i] = 2 * math.Pi * math.Sqrt(x[0]/x[1]) * (1 + x[3]*x[3]/(16*x[0]*x[0]))
	}
	dimensions := map[string]Dimension{
		"length": {"m": 1}, "g": {"m": 1, "s": -2}, "mass": {"kg": 1}, "swing": {"m": 1}, "period": {"s": 1},
	}
	r, err := Search(t.Context(), d, &SearchOptions{Dimensions: dimensions, Restarts: 4})
	require.NoError(t, err)
	require.Equal(t, Exact, r.Best.Verdict, r.Best.Formula)
	require.InDelta(t, 2*math.Pi*math.Sqrt(8/1.62)*(1+1.0/256), r.Best.Model.Predict([]float64{8, 1.62, 70, 2}), 1e-9)

	dimensions["g"] = Dimension{}
	_, err = Search(t.Context(), d, &SearchOptions{Dimensions: dimensions})
	require.ErrorContains(t, err, "no product of the inputs")
	delete(dimensions, "g")
	_, err = Search(t.Context(), d, &SearchOptions{Dimensions: dimensions})
	require.ErrorContains(t, err, `no dimension is given for "g"`)
}
