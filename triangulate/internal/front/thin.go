package front

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Thin leaves about width of the weights positive without changing the expected
// value of any. It is the optimal resampling of Fearnhead and Clifford: weights
// above a threshold stay as they are, and each of the others becomes the
// threshold with the probability that makes up for it, by systematic sampling.
func Thin(weights []float64, width int, random *rand.Rand) {
	if len(weights) <= width {
		return
	}
	threshold := 0.0
	for heavy := -1; ; {
		n, light := 0, 0.0
		for _, w := range weights {
			if heavy >= 0 && w > threshold {
				n++
			} else {
				light += w
			}
		}
		if n <= heavy || n >= width {
			break
		}
		heavy, threshold = n, light/float64(width-n)
	}
	next := random.Float64() * threshold
	for i, w := range weights {
		if w > threshold {
			continue
		}
		if next -= w; next < 0 {
			weights[i], next = threshold, next+threshold
		} else {
			weights[i] = 0
		}
	}
}

// MaxSpread is that of runs whose effective sample size, by Kish, is 40% of their number.
// Past it they are so skewed that the rare large ones have probably not been seen.
const MaxSpread = 1.22

// MeanAndSpread takes the logarithms of the totals of some runs. It returns that
// of their mean, and their standard deviation over their mean.
func MeanAndSpread(logarithms []float64) (ln, spread float64) {
	top := slices.Max(append(slices.Clip(logarithms), math.Inf(-1)))
	if math.IsInf(top, -1) {
		return top, math.Inf(1)
	}
	scaled := make([]float64, len(logarithms))
	for i, x := range logarithms {
		scaled[i] = math.Exp(x - top)
	}
	mean, deviation := stat.MeanStdDev(scaled, nil)
	return top + math.Log(mean), deviation / mean
}
