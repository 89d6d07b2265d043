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

// call parses the arguments of a function, given its name and the token after that.
func (p *listReader) call(function, open token) value {
	name := string(function.text)
	name = name[strings.LastIndexByte(name, '.')+1:]
	isMatrix := slices.Contains(matrixFunctions, name)
	switch {
	case closerOf(open.kind) == 0:
		p.failf(function.no, "expected a number or a list, found %v", function)
	case !isMatrix && !slices.Contains(plainFunctions, name):
		p.failf(function.no, "cannot evaluate %v; paste the list of points it gives", function)
	case open.kind == '{': // Macaulay2's matrix{{...}}
		v := p.list(open)
		v.matrix = isMatrix
		return v
	}
	// One list is the value itself. Several numbers make a point, as in Sage's
	// M(1, 0), and several points a polytope.
	all, first := value{no: function.no, side: p.side}, empty
	for count := 0; p.err == nil && !p.accept(closerOf(open.kind)); p.accept(',') {
		v, isData := p.argument()
		switch {
		case !isData:
			continue
		case count == 0:
			all, all.no, first = v, function.no, v.shape
		case v.shape == number && first == number:
			all.shape, all.cols = point, count+1
		case v.shape == point && first == point:
			all.rows = count
			p.addPoint(&all, v)
		default:
			p.failf(v.no, "%v must be given one list of points", function)
		}
		count++
	}
	all.matrix = all.matrix && all.shape == polytope || isMatrix
	if name == "M" || name == "N" { // a point of one of Sage's lattices
		all.side = new(statedSide(name))
	}
	return all
}

// argument parses one argument, which may be only a ring or a type.
func (p *listReader) argument() (v value, isData bool) {
	if p.peek().kind != tokenName {
		return p.value(), true
	}
	name := p.take()
	name.text = slices.Clone(name.text)
	switch word := string(name.text); {
	case word == "ZZ" || word == "QQ":
	case !p.accept('='):
		return p.call(name, p.take()), true
	case slices.Contains(pointKeywords, word):
		return p.value(), true
	case slices.Contains(plainKeywords, word):
		p.skipValue()
	default:
		p.failf(name.no, "cannot evaluate the argument %v; give the polytope by its points alone", name)
	}
	return value{}, false
}

// skipValue passes over one word, or one pair of brackets and all in it, or a
// call, which is both.
func (p *listReader) skipValue() {
	var due []byte // the closing brackets
	for start := p.no; p.err == nil; {
		switch t := p.take(); {
		case t.kind == tokenEnd:
			p.failf(start, "cut-off list: the file ends inside it")
		case closerOf(t.kind) != 0:
			due = append(due, closerOf(t.kind))
		case len(due) > 0 && t.kind == due[len(due)-1]:
			due = due[:len(due)-1]
		case isCloser(t.kind):
			p.failf(t.no, "unexpected %v", t)
		case t.kind == tokenName && textio.HasPrefix(p.rest, "("):
			continue
		}
		if len(due) == 0 {
			return
		}
	}
}
