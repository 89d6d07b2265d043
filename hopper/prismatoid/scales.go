package prismatoid

import (
	"errors"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/facetwork/facetwork/hopper/rational"
)

// Upright returns the vertices, rounded to floats, under an affine map that
// makes the last coordinate 1 on the first base and -1 on the second.
func (q *Prismatoid) Upright() [][]float64 {
	base := q.polytope.Facets()[q.bases[0]]
	across := slices.Index(base.Normal, slices.MaxFunc(base.Normal, (*big.Int).CmpAbs))
	points := q.polytope.Floats()
	for v, p := range points {
		points[v] = append(slices.Delete(p, across, across+1), -1)
	}
	for _, v := range base.Vertices {
		points[v][len(base.Normal)-1] = 1
	}
	return points
}

// Scales returns, in floating point and from the largest down, the variances
// along the principal axes of the first base, once a linear map has made those
// of the second all 1. This is the Hopper paper's measure of how unlike the
// bases are (its section 4.1.1). Stretching one base changes no face, so only
// the ratios of the variances have a meaning.
func (q *Prismatoid) Scales() ([]float64, error) {
	d, points := q.polytope.Dim()-1, q.Upright()
	if d == 0 {
		return nil, rational.ErrFlat
	}
	// With the covariances U'U and V'V, these are the squared singular values of U/V.
	var roots [2]mat.TriDense
	for side, base := range q.Bases() {
		rows := mat.NewDense(len(base), d, nil)
		for i, v := range base {
			rows.SetRow(i, points[v][:d])
		}
		var covariance mat.SymDense
		var factors mat.Cholesky
		stat.CovarianceMatrix(&covariance, rows, nil)
		if !factors.Factorize(&covariance) {
			return nil, errRange
		}
		factors.UTo(&roots[side])
	}
	var quotient mat.Dense
	var svd mat.SVD
	if quotient.Solve(roots[1].T(), roots[0].T()) != nil || !svd.Factorize(&quotient, mat.SVDNone) {
		return nil, errRange
	}
	scales := svd.Values(nil)
	for i, s := range scales {
		scales[i] = s * s
	}
	return scales, nil
}

var errRange = errors.New("a base is too flat or too large for floating point")
