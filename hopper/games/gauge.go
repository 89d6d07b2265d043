package games

import "math"

// normalise applies the maps that change no apex, so that steps of fixed lengths suit
// the bases however far they have drifted. Each polygon gets mean 0 and covariance 1. Each
// thin part loses its correlation with the wide one, and gets variance 1 in all.
func (l *limit) normalise() {
	for base := range l.bases {
		// One base is wide in the plane where the other is thin, so they share its map.
		own, other := &l.bases[base], &l.bases[1-base]
		own.centre()
		slope := own.moment(wideX, wideY) / own.moment(wideX, wideX)
		own.shear(wideY, wideX, slope)
		other.shear(thinV, thinU, slope)
		for axis := range 2 {
			spread := math.Sqrt(own.moment(wideX+axis, wideX+axis))
			own.shrink(wideX+axis, spread)
			other.shrink(thinU+axis, spread)
		}
	}
	for base := range l.bases {
		d := &l.bases[base]
		for _, thin := range [...]int{thinU, thinV} {
			d.shear(thin, wideX, d.moment(thin, wideX))
			d.shear(thin, wideY, d.moment(thin, wideY))
		}
		spread := math.Sqrt(d.moment(thinU, thinU) + d.moment(thinV, thinV))
		d.shrink(thinU, spread)
		d.shrink(thinV, spread)
	}
}

func (d *thinBase) centre() {
	var sum thinVertex
	for _, s := range d.vertices {
		for axis := range s {
			sum[axis] += s[axis]
		}
	}
	for k := range d.vertices {
		for axis := range sum {
			d.vertices[k][axis] -= sum[axis] / float64(d.sides())
		}
	}
}

// moment returns the mean product of two coordinates.
func (d *thinBase) moment(a, b int) float64 {
	sum := 0.0
	for _, s := range d.vertices {
		sum += s[a] * s[b]
	}
	return sum / float64(d.sides())
}

// shear takes a multiple of one coordinate from another.
func (d *thinBase) shear(axis, by int, slope float64) {
	for k := range d.vertices {
		d.vertices[k][axis] -= slope * d.vertices[k][by]
	}
}

func (d *thinBase) shrink(axis int, divisor float64) {
	for k := range d.vertices {
		d.vertices[k][axis] /= divisor
	}
}
