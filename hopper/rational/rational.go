package rational

import "math/big"

// PointOf returns the exact value of p, or nil if a coordinate is not finite.
func PointOf(p []float64) Point {
	exact := make(Point, len(p))
	for i, x := range p {
		exact[i] = new(big.Rat).SetFloat64(x)
		if exact[i] == nil {
			return nil
		}
	}
	return exact
}
