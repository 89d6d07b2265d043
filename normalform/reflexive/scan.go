package reflexive

// The scanner keeps one facet's slack in each 16-bit lane of a word, offset so
// that the lane's top bit is set exactly when the inequality holds.
const (
	laneOnes = 0x0001_0001_0001_0001
	laneTops = laneOnes << 15
	// No reflexive polytope up to dimension 4 has more than 36 vertices or facets.
	maxVertices = 36
	maxWords    = maxVertices / 4
	// Slacks that vary by less than maxSpan over the bounding box of a polytope
	// fit their lanes over maxHeight times that box.
	maxHeight = 15
	maxSpan   = 1 << 15 / (maxHeight + 1)
)

type lanes [maxWords]uint64

// exteriorPoint is a lattice point outside a polytope, with the facets that it violates.
type exteriorPoint struct {
	at     vec
	beyond uint64
}

// scanner lists the lattice points of a multiple of a reflexive polytope P. It
// runs through the bounding box one coordinate at a time, taking those still
// free at their best for each facet, and leaves a row once a facet that can only
// get worse along it has failed.
type scanner struct {
	words     int
	excess    uint64 // the multiple less 1, in each lane
	low, high vec
	// enter[j] takes coordinate j from its best to its lowest value, step[j]
	// raises it by one, and worsens[j] marks the lanes which that cannot help.
	enter, step, worsens [4]lanes

	inside  []vec // without the origin
	outside []exteriorPoint
}

// scan fills inside with the points of P and outside with the other points of
// multiple*P. It reports false if the slacks do not fit their lanes.
func (s *scanner) scan(vertices, facets []vec, multiple int32) bool {
	s.inside, s.outside = s.inside[:0], s.outside[:0]
	s.words, s.excess = (len(facets)+3)/4, uint64(multiple-1)*laneOnes
	if s.words > maxWords {
		return false
	}
	s.enter, s.step, s.worsens = [4]lanes{}, [4]lanes{}, [4]lanes{}
	var start lanes
	var span int32
	for j := range 4 {
		var low, high, steepest int32
		for i := range vertices {
			low, high = min(low, vertices[i][j]), max(high, vertices[i][j])
		}
		s.low[j], s.high[j] = multiple*low, multiple*high
		for w := range s.words {
			var rising, falling uint64
			for f := min(4*w+4, len(facets)) - 1; f >= 4*w; f-- {
				a := facets[f][j]
				rising, falling, steepest = rising<<16|uint64(a&^(a>>31)), falling<<16|uint64(-a&(a>>31)), max(steepest, a, -a)
			}
			s.step[j][w], s.worsens[j][w] = rising-falling, (laneTops-rising)&laneTops
			s.enter[j][w] = rising * uint64(s.low[j]-s.high[j])
			start[w] += rising*uint64(s.high[j]) + falling*uint64(-s.low[j])
		}
		span += steepest * (high - low)
	}
	if span >= maxSpan {
		return false
	}
	for w := range start {
		start[w] += laneTops + laneOnes + s.excess
	}
	s.run(&start)
	return true
}

// advance sets to = from + by. It reports whether every facet holds, and if not
// whether one of those that fail is in worsens.
func advance(to, from, by, worsens *lanes, words int) (holds, hopeless bool) {
	all, lost := uint64(laneTops), uint64(0)
	for w := range min(words, maxWords) {
		v := from[w] + by[w]
		to[w], all, lost = v, all&v, lost|worsens[w]&^v
	}
	return all == laneTops, lost != 0
}

func (s *scanner) run(start *lanes) {
	var at vec
	var slack [4]lanes
	for j, from, by := 0, start, &s.enter[0]; j >= 0; {
		if by == &s.enter[j] {
			at[j] = s.low[j]
		}
		holds, hopeless := advance(&slack[j], from, by, &s.worsens[j], s.words)
		if holds && j < 3 {
			j, from, by = j+1, &slack[j], &s.enter[j+1]
			continue
		}
		if holds {
			s.record(&at, &slack[3])
		}
		for ; hopeless || at[j] == s.high[j]; hopeless = false {
			if j--; j < 0 {
				return
			}
		}
		at[j]++
		from, by = &slack[j], &s.step[j]
	}
}

func (s *scanner) record(at *vec, slack *lanes) {
	var beyond uint64
	if s.excess != 0 {
		for w, v := range slack[:s.words] {
			beyond |= failures(v-s.excess, w)
		}
	}
	switch {
	case beyond != 0:
		s.outside = append(s.outside, exteriorPoint{*at, beyond})
	case at[0]|at[1]|at[2]|at[3] != 0:
		s.inside = append(s.inside, *at)
	}
}

// failures returns the facets of word w whose lanes in v lack the top bit. The
// product gathers the four bits into one nibble.
func failures(v uint64, w int) uint64 {
	return (laneTops &^ v) * 0x0000_2000_4000_8001 >> 60 << (4 * uint(w) % 64)
}

// pairings returns word w of the pairings of a point with the facets.
func (s *scanner) pairings(at *vec, w int) uint64 {
	return uint64(at[0])*s.step[0][w] + uint64(at[1])*s.step[1][w] + uint64(at[2])*s.step[2][w] + uint64(at[3])*s.step[3][w]
}

// signs returns the facets that pair with a point of P to less and to more than 0.
func (s *scanner) signs(at *vec) (negative, positive uint64) {
	for w := range min(s.words, maxWords) {
		v := s.pairings(at, w)
		negative, positive = negative|failures(laneTops+v, w), positive|failures(laneTops-v, w)
	}
	return negative, positive
}

// beyond returns the facets that a point of maxHeight*P violates. It may leave
// out the rest once it has one that is in enough.
func (s *scanner) beyond(at *vec, enough uint64) (facets uint64) {
	for w := 0; w < min(s.words, maxWords) && facets&enough == 0; w++ {
		facets |= failures(laneTops+laneOnes+s.pairings(at, w), w)
	}
	return facets
}
