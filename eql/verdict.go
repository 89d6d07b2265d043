package eql

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/facetwork/facetwork/internal/kernel"
)

// Verdict says how far a formula explains its data. It says nothing of other data.
type Verdict int

const (
	// Unjudged is the verdict of a formula that no search has measured.
	Unjudged Verdict = iota
	// Exact means that every row agrees with the formula to rounding: that of the
	// arithmetic, and that of columns written with five digits or more.
	Exact
	// WithinNoise means that the tests found no structure in the residuals. Another
	// formula may fit as well.
	WithinNoise
	// Approximate means that the residuals have structure, so the formula is not the law.
	Approximate
	// NothingFound is the verdict on a constant where the target varies and no
	// formula did better.
	NothingFound
)

// String returns one word: unjudged, exact, noise, approximate or nothing.
func (v Verdict) String() string {
	return v.pick("unjudged", "exact", "noise", "approximate", "nothing")
}

// Explain returns the verdict as a sentence.
func (v Verdict) Explain() string {
	return v.pick("The formula has not been judged.",
		"The formula is exact to rounding.",
		"The formula is as good as the noise allows: no structure was found in its residuals.",
		"The formula is only an approximation: there is structure left in its residuals.",
		"No formula was found that does better than a constant.")
}

func (v Verdict) pick(texts ...string) string {
	if v < 0 || int(v) >= len(texts) {
		return texts[Unjudged]
	}
	return texts[v]
}

// rounding is how the numbers of a column were cut short: to some significant
// digits or to some decimal place, whichever is coarser. The zero value is not at all.
type rounding struct {
	digits int
	place  float64
}

// roundingOf reads it from the shortest decimals of the values. A column of under
// five digits is taken as exact: it may be a count or a setting, and if not, its
// rounding is coarse enough to be called noise.
func roundingOf(values []float64) rounding {
	const fewest, most = 5, 15
	r, last := rounding{}, math.MaxInt
	for _, v := range values[:min(len(values), fewRows)] {
		if v == 0 {
			continue
		}
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', -1, 64), "e")
		digits := max(1, len(mantissa)-1)
		first, _ := strconv.Atoi(exponent)
		r.digits, last = max(r.digits, digits), min(last, first-digits+1)
	}
	if r.digits < fewest || r.digits > most || last >= 0 {
		return rounding{}
	}
	r.place = math.Pow10(last)
	return r
}

// of returns the most by which v can differ from what was measured.
func (r rounding) of(v float64) float64 {
	if r.digits == 0 {
		return 0
	}
	return max(r.place, math.Pow(10, math.Floor(math.Log10(math.Abs(v)))+1-float64(r.digits))) / 2
}

// fewConstants is the most fitted numbers that a formula has without suspicion.
const fewConstants = 8

// exact reports whether e agrees to rounding with every one of the rows.
func (r *refiner) exact(e expr, on *rows) bool {
	const epsilon = 0x1p-52
	t := &r.tape
	values, n := slices.Clone(t.evaluate(e, on)), len(on.y)
	if !(t.mse <= 1e-6*r.variance+r.floor) {
		return false
	}
	// Arithmetic errs in proportion to the terms that it adds, not to their sum.
	arithmetic, written := make([]float64, n), make([]float64, n)
	t.backward()
	for _, s := range t.sums {
		for _, p := range s.products {
			for i := range n {
				if size := math.Abs(s.adjoint[i] / on.w[i] * p.c * p.value[i]); finite(size) {
					arithmetic[i] += 256 * epsilon * size
				}
			}
		}
	}
	for j, c := range r.plain.inputs {
		if r.roundings[j].digits == 0 && c.Origin == 0 {
			continue
		}
		moved := on.withOwnColumn(j)
		for i, x := range on.x[j] {
			moved.x[j][i] += r.roundings[j].of(x+c.Origin) + 2*epsilon*math.Abs(c.Origin)
		}
		for i, v := range t.evaluate(e, moved) {
			written[i] += math.Abs(v - values[i])
		}
	}
	spread, target := math.Sqrt(r.variance), r.roundings[len(r.vars)]
	// A long approximation owes its accuracy to terms that cancel, and gets no credit for them.
	ceiling := 1e-10 * spread
	if e.constants() > fewConstants {
		ceiling = 0
	}
	for i, y := range on.y {
		// Constants fitted to rounded data are a little off too, hence the 2.
		bound := 2*(written[i]+target.of(y)) + min(arithmetic[i], ceiling) + 256*epsilon*(math.Abs(y)+spread)
		if !(math.Abs(values[i]-y) <= bound) {
			return false
		}
	}
	return true
}

// significant is the z-score from which a pattern in residuals is believed. Of a
// hundred tests on pure noise, one passes it about once in 3,000 times.
const significant = 4.5

// structured reports whether the residuals of e are more than noise: whether those
// of neighbouring rows are alike, or a term or factor more would remove many of them.
func (r *refiner) structured(e expr) bool {
	var residuals, values []float64
	for _, set := range []*rows{r.few, r.held} {
		values = append(values, r.tape.evaluate(e, set)...)
		residuals = append(residuals, r.tape.residuals...)
	}
	scores := normalScores(residuals)
	if alike(scores, chain(values)) {
		return true
	}
	var columns [][]float64
	for j := range r.vars {
		x := slices.Concat(r.few.x[j], r.held.x[j])
		if alike(scores, chain(x)) {
			return true
		}
		if e.uses(j) {
			columns = append(columns, normalScores(x))
		}
	}
	if len(columns) > 1 && alike(scores, neighbours(columns)) {
		return true
	}
	scan, places, _ := r.scanPlaces(e, r.few)
	return slices.ContainsFunc(places, func(p *place) bool {
		if p.corrections == nil {
			return false
		}
		// The correction is the best of many monomials, and of far more if there are many inputs.
		choices := p.corrections[0].degree() * max(0, math.Log(float64(len(r.vars))/mostExponents))
		return scan.robustScore(p) > math.Sqrt((significant+1)*(significant+1)+2*choices)
	})
}

// robustScore returns the z-score of the best correction at p, with the variance taken
// row by row (White 1980), so that uneven noise does not pass for structure.
func (s *scanner) robustScore(p *place) float64 {
	v := s.values(p.corrections[0].term)
	kernel.Mul(v, v, p.sensitivity)
	s.orthogonalise(v)
	total := kernel.Dot(v, s.residual())
	kernel.Mul(v, v, s.residual())
	return math.Abs(total) / math.Sqrt(kernel.Dot(v, v))
}

func (e expr) uses(column int) (found bool) {
	e.eachTerm(func(t term) { found = found || t.exponent(variable(column, false)) != 0 })
	return found
}

func order(x []float64) []int {
	rows := make([]int, len(x))
	for i := range rows {
		rows[i] = i
	}
	slices.SortStableFunc(rows, func(i, j int) int { return cmp.Compare(x[i], x[j]) })
	return rows
}

// normalScores replaces values by the normal quantiles of their ranks, so that
// outliers count no more than others. Equal values share a rank.
func normalScores(x []float64) []float64 {
	rows, scores := order(x), make([]float64, len(x))
	for start := 0; start < len(rows); {
		end := start + 1
		for end < len(rows) && x[rows[end]] == x[rows[start]] {
			end++
		}
		score := distuv.UnitNormal.Quantile(float64(start+end) / float64(2*len(x)))
		for _, i := range rows[start:end] {
			scores[i] = score
		}
		start = end
	}
	return scores
}

// chain pairs each row with the next few in order of x.
func chain(x []float64) [][2]int {
	rows, reach := order(x), 1+len(x)/256
	var pairs [][2]int
	for k, i := range rows {
		for _, j := range rows[k+1 : min(k+1+reach, len(rows))] {
			pairs = append(pairs, [2]int{i, j})
		}
	}
	return pairs
}

// neighbours pairs each row with its three nearest, each pair once.
func neighbours(columns [][]float64) [][2]int {
	n := len(columns[0])
	distance, difference := make([]float64, n), make([]float64, n)
	var pairs [][2]int
	for i := range n {
		clear(distance)
		for _, x := range columns {
			copy(difference, x)
			shift(difference, -x[i])
			kernel.AddMul(distance, difference, difference)
		}
		nearest := i
		for range min(3, n-1) {
			distance[nearest] = math.Inf(1)
			for j, d := range distance {
				if d < distance[nearest] {
					nearest = j
				}
			}
			pairs = append(pairs, [2]int{min(i, nearest), max(i, nearest)})
		}
	}
	slices.SortFunc(pairs, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	return slices.Compact(pairs)
}

// alike reports whether the scores of paired rows agree more than by chance.
func alike(scores []float64, pairs [][2]int) bool {
	total, squares := 0.0, 0.0
	for _, p := range pairs {
		product := scores[p[0]] * scores[p[1]]
		total += product
		squares += product * product
	}
	return total > significant*math.Sqrt(squares)
}
