package front

import "math/rand/v2"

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
