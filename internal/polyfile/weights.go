package polyfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/facetwork/facetwork/internal/textio"
)

// weightSystem is a combined weight system with its quotients. Its Newton
// polytope is the hull of the integer vectors x >= -1 with w.x = 0 for all
// weights w and phases.x = 0 modulo the order for all quotients; x + 1 is the
// exponent of a monomial of the anticanonical degree.
type weightSystem struct {
	weights   [][]int64
	quotients []quotient
}

type quotient struct {
	order  int64
	phases []int64
}

// With at most maxWeights weights of this size, no sum overflows.
const maxWeight = 1e15

var errNoWeights = errors.New("no weight system")

// parseWeights reads "degree weights... degree weights... /Z5: phases..." and
// returns the text after it.
func parseWeights(text []byte) (*weightSystem, []byte, error) {
	numbers, text, err := cutNaturals(text)
	if err != nil {
		return nil, nil, err
	}
	if len(numbers) < 4 {
		return nil, nil, errNoWeights
	}
	s := new(weightSystem)
	if s.weights, err = splitSystems(numbers); err != nil {
		return nil, nil, err
	}
	for text = textio.SkipSpace(text); textio.HasPrefix(text, "/"); text = textio.SkipSpace(text) {
		if len(s.quotients) == maxWeights {
			return nil, nil, textio.OverLimit(maxWeights, "quotients")
		}
		var q quotient
		order, rest, _ := bytes.Cut(text, []byte(":"))
		digits, hasZ := bytes.CutPrefix(order, []byte("/Z"))
		var ok bool
		q.order, ok = textio.ParseDigits(digits)
		q.phases, text, err = cutNaturals(rest)
		if !hasZ || !ok || q.order == 0 || err != nil || len(q.phases) != len(s.weights[0]) {
			return nil, nil, fmt.Errorf(`a quotient is written "/Zn:" and %d phases, none negative`, len(s.weights[0]))
		}
		s.quotients = append(s.quotients, q)
	}
	return s, text, nil
}

// cutNaturals takes the numbers at the start of text.
func cutNaturals(text []byte) ([]int64, []byte, error) {
	var numbers []int64
	for {
		field, rest := textio.CutField(text)
		if !textio.StartsNumber(field) {
			return numbers, text, nil
		}
		if i := bytes.IndexByte(field, '/'); i > 0 {
			field, rest = field[:i], textio.SkipSpace(text)[i:]
		}
		field = bytes.TrimSuffix(field, []byte("=d")) // marks the degree in the list of fourfolds
		v, ok := textio.ParseDigits(field)
		switch {
		case !ok && len(bytes.Trim(field, "0123456789")) > 0:
			return nil, nil, errNoWeights
		case !ok || v > maxWeight:
			return nil, nil, fmt.Errorf("%w: a weight or degree above 10^15", textio.ErrLimit)
		case len(numbers) == maxWeights*maxWeights:
			return nil, nil, textio.OverLimit(len(numbers), "weights")
		}
		numbers, text = append(numbers, v), rest
	}
}

// splitSystems finds the one way to cut numbers into systems of equal length,
// each a positive degree followed by weights that sum to it. As in PALP, a
// single system may have its degree last.
func splitSystems(numbers []int64) ([][]int64, error) {
	sum := func(v []int64) (s int64) {
		for _, w := range v {
			s += w
		}
		return s
	}
	// The first system runs to the last number that keeps its sum within the degree.
	size := 1
	for left := numbers[0]; size < len(numbers) && numbers[size] <= left; size++ {
		left -= numbers[size]
	}
	var systems [][]int64
	if len(numbers)%size == 0 {
		for system := range slices.Chunk(numbers, size) {
			if system[0] > 0 && sum(system[1:]) == system[0] {
				systems = append(systems, system[1:])
			}
		}
	}
	if len(systems)*size != len(numbers) {
		last := len(numbers) - 1
		if sum(numbers[:last]) != numbers[last] {
			return nil, errors.New("each degree must be the sum of its weights")
		}
		systems = [][]int64{numbers[:last]}
	}
	if len(systems[0]) > maxWeights {
		return nil, textio.OverLimit(maxWeights, "weights in one system")
	}
	for j := range systems[0] {
		if !slices.ContainsFunc(systems, func(w []int64) bool { return w[j] > 0 }) {
			return nil, fmt.Errorf("weight %d is zero in every system", j+1)
		}
	}
	if len(systems[0])-len(systems) < 2 {
		return nil, errors.New("there must be at least two more weights than systems")
	}
	return systems, nil
}
