// Package calibration turns a model's errors on held-out facets into intervals,
// by split conformal prediction within bands of facet size.
package calibration

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// Confidence is the share of facets that the intervals are made to hold.
const Confidence = 0.95

// Size is how large a facet is.
type Size struct {
	// Points are triangulated. Omitted lie inside a 3-polytope and are not.
	Points  int `json:"points"`
	Omitted int `json:"omitted"`
}

// Case is a prediction of ln N for a facet that the model has not seen.
type Case struct {
	Size
	Predicted, Actual float64
}

// Band gives the facets with up to Points points, and more than the band before,
// the error Width·(1 + ln N). It rests on that many Cases.
type Band struct {
	Points int     `json:"points"`
	Width  float64 `json:"width"`
	Cases  int     `json:"cases"`
}

// Table is the intervals of one model and the range in which they apply.
type Table struct {
	Version int    `json:"version"`
	Largest Size   `json:"largest"`
	Bands   []Band `json:"bands"`
}

// New calibrates the intervals up to the largest size, in bands of at least
// perBand cases.
func New(cases []Case, largest Size, perBand int) (Table, error) {
	t := Table{Version: 1, Largest: largest}
	cases = slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return !t.Covers(c.Size) })
	if len(cases) < perBand || quantileRank(perBand) > perBand {
		return t, errors.New("too few facets to calibrate on")
	}
	slices.SortFunc(cases, func(a, b Case) int { return cmp.Compare(a.Points, b.Points) })
	var scores []float64
	for i, c := range cases {
		scores = append(scores, math.Abs(c.Predicted-c.Actual)/(1+c.Predicted))
		rest := cases[i+1:]
		if len(rest) == 0 || len(scores) >= perBand && len(rest) >= perBand && rest[0].Points > c.Points {
			slices.Sort(scores)
			t.Bands = append(t.Bands, Band{c.Points, scores[quantileRank(len(scores))-1], len(scores)})
			scores = scores[:0]
		}
	}
	t.Bands[len(t.Bands)-1].Points = largest.Points
	return t, nil
}

// quantileRank is the rank among n scores that a further one, exchangeable with
// them, exceeds with probability at most 1 - Confidence.
func quantileRank(n int) int { return int(math.Ceil(Confidence * float64(n+1))) }

// Covers reports whether a facet is in the validated range.
func (t Table) Covers(s Size) bool {
	return s.Points <= t.Largest.Points && s.Omitted <= t.Largest.Omitted
}

// Around returns the interval around a prediction for a facet that t covers.
func (t Table) Around(ln float64, s Size) (low, high float64) {
	margin := t.band(s.Points).Width * (1 + ln)
	return max(0, ln-margin), ln + margin
}

func (t Table) band(points int) Band {
	return t.Bands[slices.IndexFunc(t.Bands, func(b Band) bool { return points <= b.Points })]
}

// Wider returns at each size the wider interval of two tables with one range, which
// then holds for the facets behind either.
func Wider(t, u Table) Table {
	w := Table{Version: t.Version, Largest: t.Largest}
	for points := t.Largest.Points; points > 0; points-- {
		b := t.band(points)
		if c := u.band(points); c.Width > b.Width {
			b = c
		}
		b.Points = points
		if len(w.Bands) == 0 || w.Bands[0].Width != b.Width {
			w.Bands = slices.Insert(w.Bands, 0, b)
		}
	}
	return w
}
