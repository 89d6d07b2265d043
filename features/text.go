package features

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/facetwork/facetwork/normalform"
)

// columns are the cells of a sample's line. The form comes last, because it is
// the only one with commas.
var columns = strings.Split("first_h11,h11_is_bound,count,ln_estimate,ln_stderr,"+
	"dim,vertices,edges,interior,boundary,on_edges,shortest_edge,longest_edge,"+
	"seed_tetrahedra,seed_flips,seed_edges_in_2,seed_edges_in_3,seed_edges_in_4,seed_edges_in_5,normal_form", ",")

const (
	firstMeasure = 5
	// maxLine bounds a line, and so the time that parsing its count takes.
	maxLine = 1 << 18
)

func (m *Measures) cells() [14]*int {
	s := &m.Seed
	return [...]*int{
		&m.Dim, &m.Vertices, &m.Edges, &m.Interior, &m.Boundary, &m.OnEdges, &m.ShortestEdge, &m.LongestEdge,
		&s.Tetrahedra, &s.Flips, &s.EdgesIn[0], &s.EdgesIn[1], &s.EdgesIn[2], &s.EdgesIn[3],
	}
}

// AppendText appends the sample as a line of the table that [Write] makes,
// without the line ending.
func (s Sample) AppendText(b []byte) ([]byte, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	start := len(b)
	b = strconv.AppendBool(append(strconv.AppendInt(b, int64(s.FirstH11), 10), ','), s.H11IsBound)
	if s.Label.Exact() {
		b = append(s.Label.Count.Append(append(b, ','), 10), ",,"...)
	} else {
		b = fmt.Appendf(b, ",,%v,%v", s.Label.Ln, s.Label.StdErr)
	}
	for _, cell := range s.Measures.cells() {
		b = strconv.AppendInt(append(b, ','), int64(*cell), 10)
	}
	b, err := s.Form.AppendText(append(b, ',', '"'))
	if err == nil && len(b)-start+1 > maxLine {
		err = errLongLine
	}
	return append(b, '"'), err
}

var errLongLine = fmt.Errorf("a sample takes more than %d characters", maxLine)

// UnmarshalText reads what [Sample.AppendText] wrote. It does not recompute the
// measures, or check that the vertices are in normal form.
func (s *Sample) UnmarshalText(text []byte) error {
	if len(text) > maxLine {
		return errLongLine
	}
	cells := strings.SplitN(string(text), ",", len(columns))
	if len(cells) != len(columns) {
		return fmt.Errorf("there are %d cells, not %d", len(cells), len(columns))
	}
	form := &cells[len(cells)-1]
	if len(*form) < 2 || !strings.HasPrefix(*form, `"`) || !strings.HasSuffix(*form, `"`) {
		return errors.New("normal_form: it is not quoted")
	}
	*form = (*form)[1 : len(*form)-1]
	read, err := parseSample(cells)
	if err == nil {
		*s = read
	}
	return err
}

// parseSample reads cells in the order of columns.
func parseSample(cells []string) (s Sample, err error) {
	measures := s.Measures.cells()
	for i, cell := range cells {
		switch {
		case len(cell) > maxLine:
			err = errLongLine
		case i == 0:
			s.FirstH11, err = strconv.Atoi(cell)
		case i == 1:
			s.H11IsBound, err = strconv.ParseBool(cell)
		case i == 2:
			s.Label, err = parseLabel(cell, cells[3], cells[4])
		case i < firstMeasure:
		case i < len(cells)-1:
			*measures[i-firstMeasure], err = strconv.Atoi(cell)
		default:
			s.Form, err = parseForm(cell, s.Measures.Dim, s.Measures.Vertices)
		}
		if err != nil {
			return s, fmt.Errorf("%s: %w", columns[i], err)
		}
	}
	return s, s.check()
}

func (s Sample) check() error {
	if err := checkDim(s.Measures.Dim); err != nil {
		return err
	}
	for i, cell := range s.Measures.cells() {
		if *cell < 0 {
			return fmt.Errorf("%s is negative", columns[firstMeasure+i])
		}
	}
	switch l := s.Label; {
	case s.Form == normalform.Form{}:
		return errors.New("the sample has no normal form")
	case s.FirstH11 < 0:
		return errors.New("first_h11 is negative")
	case l.Exact() && l.Count.Sign() <= 0:
		return errors.New("the count is not positive")
	case math.IsInf(l.Ln+l.StdErr, 0) || math.IsNaN(l.Ln+l.StdErr) || l.StdErr < 0:
		return errors.New("the estimate and its error must be finite, and the error not negative")
	}
	return nil
}

func parseLabel(count, ln, stdErr string) (Label, error) {
	if count == "" {
		x, errX := strconv.ParseFloat(ln, 64)
		e, errE := strconv.ParseFloat(stdErr, 64)
		if errX != nil || errE != nil {
			return Label{}, errors.New("it is empty, and ln_estimate and ln_stderr are not both numbers")
		}
		return Label{Ln: x, StdErr: e}, nil
	}
	n, ok := new(big.Int).SetString(count, 10)
	if !ok || n.Sign() <= 0 {
		return Label{}, fmt.Errorf("%.40q is not a positive whole number", count)
	}
	if ln != "" || stdErr != "" {
		return Label{}, errors.New("there is an estimate too")
	}
	return exactLabel(n), nil
}

func parseForm(list string, dim, vertices int) (form normalform.Form, err error) {
	if form.UnmarshalText([]byte(list)) != nil ||
		strings.Count(list, "[") != vertices+1 || strings.Count(list, ",") != vertices*dim-1 {
		return normalform.Form{}, fmt.Errorf("it is not a list of %d vertices with %d coordinates", vertices, dim)
	}
	return form, nil
}
