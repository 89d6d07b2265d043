package polyfile

import (
	"slices"
	"strings"

	"github.com/facetwork/facetwork/internal/textio"
)

// Only functions that leave their points as they are may wrap a list. Any
// other, such as Transpose or column_matrix, is an error.
var (
	plainFunctions = []string{
		"array", "asarray", "tensor", "vector", "list", "tuple",
		"int", "int8", "int16", "int32", "int64", "float64", "Integer",
		"Polytope", "Polyhedron", "LatticePolytope", "LatticePolytope_PPL", "PointConfiguration",
		"ConvexHull", "ConvexHullMesh", "ConvexHullRegion", "convex_hull", "Polygon", "Point", "List", "M", "N",
	}
	matrixFunctions = []string{"matrix", "Matrix"}
	plainKeywords   = []string{"dtype", "base_ring", "backend", "compute_vertices"}
	pointKeywords   = []string{"vertices", "points"}
)

// call parses a function call, given its name.
func (p *listReader) call(t token) (value, error) {
	name := string(t.text)
	t.text = []byte(name)
	open, err := p.take()
	if err != nil {
		return value{}, err
	}
	return p.arguments(t, open)
}

func (p *listReader) arguments(function, open token) (value, error) {
	closer := closerOf(open.kind)
	if closer == 0 {
		return value{}, p.Failf(function.no, "expected a number or a list, found %v", function)
	}
	name := string(function.text)
	name = name[strings.LastIndexByte(name, '.')+1:]
	isMatrix := slices.Contains(matrixFunctions, name)
	if !isMatrix && !slices.Contains(plainFunctions, name) {
		return value{}, p.Failf(function.no, "cannot evaluate %v; paste the list of points it gives", function)
	}
	all := value{no: function.no, side: p.side}
	if open.kind == '{' { // Macaulay2's matrix{{...}}
		v, err := p.list(open)
		v.matrix = isMatrix
		return v, err
	}
	// One list is the value itself. Several numbers make a point, as in Sage's
	// M(1, 0), and several points a polytope.
	for count := 0; ; {
		if closed, err := p.accept(closer); closed || err != nil {
			all.matrix = all.matrix && all.shape == polytope || isMatrix
			if name == "M" || name == "N" { // a point of one of Sage's lattices
				all.side = new(statedSide(name))
			}
			return all, err
		}
		v, isData, err := p.argument()
		switch {
		case err != nil:
			return all, err
		case !isData:
		case count == 0:
			all, all.no = v, function.no
		case v.shape == number && (count == 1 && all.shape == number || count > 1 && all.shape == point):
			all.shape, all.cols = point, count+1
		case v.shape == point && (count == 1 && all.shape == point || count > 1 && all.shape == polytope):
			all.rows = count
			if err := p.addPoint(&all, v); err != nil {
				return all, err
			}
		default:
			return all, p.Failf(v.no, "%v must be given one list of points", function)
		}
		if isData {
			count++
		}
		if _, err := p.accept(','); err != nil {
			return all, err
		}
	}
}

// argument parses one argument, which may be only a ring or a type.
func (p *listReader) argument() (v value, isData bool, err error) {
	name, err := p.peek()
	if err != nil || name.kind != tokenName {
		v, err = p.value()
		return v, true, err
	}
	name.text, p.peeked = slices.Clone(name.text), false
	word := string(name.text)
	if word == "ZZ" || word == "QQ" {
		return v, false, nil
	}
	next, err := p.take()
	switch {
	case err != nil:
		return v, false, err
	case next.kind != '=':
		v, err = p.arguments(name, next)
	case slices.Contains(pointKeywords, word):
		v, err = p.value()
	case slices.Contains(plainKeywords, word):
		return v, false, p.skipValue()
	default:
		err = p.Failf(name.no, "cannot evaluate the argument %v; give the polytope by its points alone", name)
	}
	return v, true, err
}

// skipValue passes over one word, or one pair of brackets and all in it, or a
// call, which is both.
func (p *listReader) skipValue() error {
	var open []byte
	for start := p.no; ; {
		t, err := p.take()
		switch {
		case err != nil:
			return err
		case t.kind == tokenEnd:
			return p.Failf(start, "cut-off list: the file ends inside it")
		case closerOf(t.kind) != 0:
			open = append(open, closerOf(t.kind))
		case isCloser(t.kind):
			if len(open) == 0 || open[len(open)-1] != t.kind {
				return p.Failf(t.no, "unexpected %v", t)
			}
			open = open[:len(open)-1]
		case t.kind == tokenName && textio.HasPrefix(p.rest, "("):
			continue
		}
		if len(open) == 0 {
			return nil
		}
	}
}
