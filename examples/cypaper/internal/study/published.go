package study

import (
	_ "embed" // for the formulas
	"encoding/json"
)

// What Altman, Carifio, Halverson and Nelson print, by h11 unless said otherwise.
var (
	// table1 has the facets that first appear at an h11, and how many were triangulated.
	table1 = map[int][2]int{12: {92_178, 92_162}, 13: {132_153, 108_494}, 14: {180_034, 124_700}, 15: {236_476, 3_907}}
	// table2 and table3 have the MAPE, the actual mean and the predicted mean.
	table2 = map[int][]float64{11: {6.566, 9.582, 9.189}, 12: {9.065, 10.882, 9.903}, 13: {11.566, 11.755, 10.067},
		14: {17.403, 12.638, 10.179}}
	table3 = map[int][]float64{12: {5.904, 10.882, 10.324}, 13: {6.550, 11.755, 10.753}, 14: {10.915, 12.638, 11.094}}
	// table5 has the same, with the MAPE taken from Table 4.
	table5 = map[int][]float64{12: {4.393, 10.733, 10.722}, 13: {4.490, 11.755, 11.591}, 14: {4.416, 12.638, 12.492}}

	equation11 = []float64{1, 10, 8, 9, 10, 8, 10, 16, 13, 72, 48, 12, 29, 32, 13, 6, 3, 1, 16, 0, 0, 0}
)

// table4 has the range trained on, then the MAPE on it and at h11 = 12, 13 and 14.
var table4 = []struct {
	from, to int
	mape     []float64
}{
	{6, 10, []float64{7.297, 6.647, 6.699, 6.598}},
	{7, 10, []float64{6.001, 7.512, 7.626, 7.469}},
	{8, 10, []float64{7.184, 5.048, 5.172, 5.834}},
	{6, 11, []float64{5.643, 4.393, 4.490, 4.416}},
	{7, 11, []float64{6.967, 7.512, 7.626, 7.469}},
	{8, 11, []float64{5.551, 4.444, 4.463, 4.934}},
}

// table6 has the number of polygons, the MAPE and the MSE.
var table6 = map[int][]float64{
	6:  {5, 7.865, 0.032},
	7:  {13, 16.583, 0.061},
	8:  {15, 8.805, 0.055},
	9:  {12, 5.851, 0.075},
	10: {19, 5.808, 0.087},
	11: {19, 10.678, 0.213},
	12: {15, 8.754, 0.334},
	13: {18, 9.128, 0.330},
	14: {21, 10.200, 0.722},
	15: {22, 8.756, 0.538},
	16: {14, 9.103, 0.755},
	17: {22, 9.071, 0.610},
	18: {13, 7.850, 0.619},
	19: {21, 10.491, 1.314},
	20: {13, 10.962, 2.050},
	21: {7, 9.259, 1.158},
	22: {23, 9.167, 0.798},
	23: {14, 14.333, 6.504},
	24: {7, 7.894, 1.075},
	25: {3, 2.649, 0.373},
	26: {6, 12.112, 2.228},
	27: {5, 3.985, 0.644},
	28: {3, 6.900, 0.380},
	29: {1, 5.258, 0.295},
	30: {1, 2.074, 0.146},
}

// The coefficients of the formulas that the paper prints, each as a [quadratic].
var (
	//go:embed figure8.json
	figure8Text []byte
	//go:embed figure12.json
	figure12Text []byte

	figure8, figure12 = parseQuadratic(figure8Text), parseQuadratic(figure12Text)
)

func parseQuadratic(text []byte) (q quadratic) {
	_ = json.Unmarshal(text, &q) // a test reads both formulas
	return q
}
