package brain

import (
	"math"
	"math/bits"

	"github.com/facetwork/facetwork/internal/kernel"
)

// features is the number of features of a plane. Checkpoints depend on their
// meaning and order, so a change needs a new version.
const features = 16

// describe fills the last rows of m, whose first rows hold the oriented planes that
// start at Planes[first]. No feature changes with the order of the vertices, a
// plane's sign, or a rotation that keeps the bases, and all lie within about ±1.
func (s *scene) describe(t *tape, m *matrix, first int) {
	defer t.rewind(t.mark())
	dim, n := s.points.rows, s.points.cols
	// The spare row of ones multiplies the planes' offsets.
	points := s.points.value[:(dim+1)*s.points.stride]
	kernel.Fill(points[len(s.points.value):], 1)
	stride := s.points.stride
	heights := t.memory.Take(m.cols * stride)
	kernel.Gemm(m.cols, stride, dim+1, kernel.Rows(heights, stride), m.at(0, 0).T(), kernel.Rows(points, stride))

	from, to := s.target()
	perTarget, perOther := 1/float64(max(to-from, 1)), 1/float64(max(n-to+from, 1))
	out := m.value[(dim+1)*m.stride:]
	for j, plane := range s.Planes[first:][:m.cols] {
		h, through := heights[j*stride:][:n], s.Through[first+j]
		on, onTarget, reach := bits.OnesCount64(through), 0, 0.
		for ; through != 0; through &= through - 1 {
			v := bits.TrailingZeros64(through)
			c := s.column[v]
			h[c] = 0
			onTarget += count(uint(c-from) < uint(to-from)) // from <= c < to, in one comparison
			reach += s.reach[v]
		}
		beyondTarget, beyondOther := beyond(h[from:to]), beyond(h[:from])+beyond(h[to:])
		target := min(beyondTarget, to-from-onTarget-beyondTarget)
		other := min(beyondOther, n-to+from-on+onTarget-beyondOther)
		all := min(beyondTarget+beyondOther, n-on-beyondTarget-beyondOther)

		perOn, tilt := 1/float64(max(on, 1)), 0.
		if s.Layer != 0 {
			tilt = plane[dim-1] * plane[dim-1]
		}
		balance := float64(2*onTarget-on) * perOn
		offCentre, offTarget := math.Abs(height(plane, s.centre)), math.Abs(height(plane, s.targetCentre))
		// The distance within the target base is offTarget over the slope along it.
		slope := math.Sqrt(max(1-tilt, flat))
		f := [features]float64{
			4*float64(all)/float64(n) - 1, float64(count(all == 0)), float64(count(all == 1)),
			4*float64(target)*perTarget - 1, float64(count(target == 0)), float64(count(target == 1)),
			4*float64(other)*perOther - 1, float64(count(other == 0)),
			float64(beyondTarget)*perTarget - float64(beyondOther)*perOther,
			balance, balance * balance, float64(count(onTarget == on)),
			(offCentre - 1) / (offCentre + 1), (offTarget - slope) / (offTarget + slope),
			tilt, 4*reach*perOn - 2,
		}
		for i := range f {
			out[i*m.stride+j] = f[i]
		}
	}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// beyond counts the heights above flat, by a sign bit because a branch would be a coin toss.
func beyond(heights []float64) (n int) {
	for _, h := range heights {
		n += int(math.Float64bits(flat-h) >> 63)
	}
	return n
}
