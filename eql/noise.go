package eql

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/facetwork/facetwork/internal/kernel"
)

// noise says how errors grow with the size of a formula's value f: as
// sqrt(f² + floor²). With an infinite floor they do not.
type noise struct {
	e     expr
	floor float64
}

var evenNoise = noise{floor: math.Inf(1)}

// estimateNoise returns the noise that best explains the errors of e, by
// likelihood. It prefers even noise unless the evidence against it is strong.
func (r *refiner) estimateNoise(e expr) noise {
	const evidence = 15 // nats
	values, n := r.tape.evaluate(e, r.few), float64(len(r.few.y))
	residuals := floats.SubTo(r.tape.residuals, values, r.few.y)
	best, least := evenNoise, n*math.Log(rms(residuals))-evidence
	scale := r.tape.scratch
	for _, share := range []float64{1, 0.3, 0.1, 0.03, 0.01} {
		candidate := noise{e, share * rms(values)}
		candidate.weights(scale, values)
		kernel.Mul(scale, scale, residuals)
		if cost := n * math.Log(rms(scale)); cost < least {
			best, least = candidate, cost
		}
	}
	return best
}

// weights sets w to the inverse of the noise at the given values, with a geometric
// mean of 1, and returns the factor that it took to get that.
func (n noise) weights(w, values []float64) float64 {
	log := 0.0
	for i, v := range values {
		w[i] = 1 / math.Hypot(v, n.floor)
		log += math.Log(w[i])
	}
	factor := math.Exp(-log / float64(len(w)))
	floats.Scale(factor, w)
	return factor
}

// weigh sets the weights of the search's rows for the noise. It reports false, and
// changes nothing, if the noise's formula is undefined on one of them.
func (r *refiner) weigh(n noise) bool {
	sets := []*rows{r.all, r.allHeld}
	var values []float64
	for _, set := range sets {
		values = append(values, r.tape.evaluate(n.e, set)...)
	}
	w := slices.Repeat([]float64{1}, len(values))
	if finite(n.floor) && !finite(n.weights(w, values)+floats.Sum(w)) {
		return false
	}
	for _, set := range sets {
		w = w[copy(set.w, w):]
	}
	return true
}
