package lp

// A system is steep when its solutions span more orders of magnitude than floats
// can follow. It then takes the same steps in doubles, at about twice the cost.

// gentle is the largest entry of x at which a steep system goes back to floats.
const gentle = 1e9

// flatten goes back to floats.
func (s *System) flatten() { s.steep, s.low = false, s.low[:0] }

// doubtful returns the least pivot that is taken from factors that are not fresh.
func (s *System) doubtful() float64 {
	if s.steep {
		return doubtfulPivot * negligibleDouble / negligible
	}
	return doubtfulPivot
}

// preciseValue returns the value of a row at x, rounded only at the end.
func (s *System) preciseValue(r *Row) float64 {
	var sum double
	for _, t := range r.terms {
		sum = sum.minusProduct(double{high: -t.value}, double{s.x[t.index], s.low[t.index]})
	}
	return sum.high
}

// express replaces v by the weights with which the active constraints sum to it, and
// returns the size below which those are negligible. A steep system also leaves them
// in s.doubles.
func (s *System) express(v []float64) float64 {
	if !s.steep {
		express(&s.factors, v)
		return negligible
	}
	s.doubles = s.doubles[:0]
	for _, a := range v {
		s.doubles = append(s.doubles, double{high: a})
	}
	expressDoubles(&s.precise, s.doubles)
	for k, a := range s.doubles {
		v[k] = a.high
	}
	return negligibleDouble
}

// pivotDoubles adds the eta of a pivot in place k to the precise factors, and moves x
// by the gap.
func (s *System) pivotDoubles(k int32, gap float64) {
	for _, a := range s.alpha {
		if a.index != k {
			s.precise.entries = append(s.precise.entries, entry[double]{a.index, s.doubles[a.index]})
		}
	}
	s.precise.close(k, s.doubles[k].reciprocal())

	move := s.doubles
	clear(move)
	move[k].high = gap
	solveDoubles(&s.precise, move)
	for j, v := range move {
		moved := v.plus(double{s.x[j], s.low[j]})
		s.x[j], s.low[j] = moved.high, moved.low
	}
}
