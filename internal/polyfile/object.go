package polyfile

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/internal/textio"
)

// Keys under which a JSON object or Python dict holds its points or polytopes.
var (
	pointKeys = []string{"vertices", "points", "verts", "pts", "coordinates", "coords"}
	listKeys  = []string{"polytope", "polytopes", "data", "records", "items", "results", "rows"}
	// formKeys count, the first before the second, only in an object with none of the others.
	formKeys = []string{"normal_form", "affine_normal_form"}
	// A polyhedron with anything under unboundedKeys is more than the hull of its points.
	unboundedKeys = []string{"rays", "lines", "lineality_space"}
)

// members collects what an object says.
type members struct {
	body     value // under one of the keys above
	bodyKey  string
	axes     []namedValue // under keys such as "x" and "y"
	otherKey string       // the first with a number that is none of the above
	header   Header
	side     *Claims
	cells    triangulation
}

// triangulation is what an object may hold beside its points.
type triangulation struct {
	simplices [][]int
	heights   []*big.Rat
}

type namedValue struct {
	name  string
	value Number
}

// object parses what follows the opening brace. An object is a polytope, a list
// of polytopes, or a point with named coordinates.
func (p *listReader) object(no int) value {
	outer := p.side
	var m members
	for ; p.err == nil && !p.accept('}'); p.accept(',') {
		key := p.take()
		name := strings.ToLower(string(textio.Trim(key.text)))
		switch {
		case key.kind != tokenString:
			p.failf(key.no, "expected a key of the object opened on line %d, found %v", no, key)
		case !p.accept(':'):
			p.failf(key.no, "expected a colon after the key %s", textio.Quote([]byte(name)))
		default:
			p.member(&m, name)
		}
	}
	p.side = outer
	if m.bodyKey == "" {
		return p.namedPoint(no, &m)
	}
	return p.polytopeObject(no, &m)
}

func (p *listReader) member(m *members, key string) {
	switch t := p.peek(); {
	case closerOf(t.kind) != 0 || t.kind == tokenName && textio.HasPrefix(p.rest, "("):
		p.listMember(m, key, t.no)
		return
	case isSideKey(key) && t.kind == tokenString:
		if !isSide(string(t.text)) {
			p.failf(t.no, `%q must be "M" or "N", not %v`, key, t)
		}
		m.side = new(statedSide(string(t.text)))
		if m.body.shape == polytopes && m.side.IsM != (p.side != nil && p.side.IsM) {
			p.failf(t.no, "%q must come before the polytopes it applies to", key)
		}
		p.side = m.side
	case isCoordinateName(key):
		if len(m.axes) == MaxDim {
			p.fail(t.no, CheckSize(1, MaxDim+1))
		}
		x, err := p.number(t.text, p.opts.Coordinates)
		if err != nil {
			m.otherKey = cmp.Or(m.otherKey, key)
		}
		m.axes = append(m.axes, namedValue{key, x})
	case t.kind == tokenNumber || t.kind == tokenString:
		if field := m.header.field(key); field != nil {
			x, _ := p.number(t.text, Integers) // 0 stands for a number that is not given
			*field = int(x.Int)
		}
		if t.kind == tokenNumber && (len(key) == 1 || !isLabelName(key)) {
			m.otherKey = cmp.Or(m.otherKey, key)
		}
	}
	p.skipValue()
}

// listMember takes a member whose value, on line no, is in brackets.
func (p *listReader) listMember(m *members, key string, no int) {
	rank, before := slices.Index(formKeys, key), slices.Index(formKeys, m.bodyKey)
	switch {
	case rank >= 0 && m.bodyKey != "" && before < rank:
		p.skipValue()
	case rank >= 0 || slices.Contains(pointKeys, key) || slices.Contains(listKeys, key):
		if m.bodyKey == key {
			p.failf(no, "the key %q is repeated", key)
		} else if m.bodyKey != "" && before < 0 {
			p.failf(no, "ambiguous: the object has both %q and %q; keep one", m.bodyKey, key)
		}
		p.pop(m.body)
		m.bodyKey, m.body = key, p.value()
	case key == "simplices":
		m.cells.simplices = indices(p.data(key, polytope, Integers), MaxPoints)
		if m.cells.simplices == nil {
			p.failf(no, "%q must hold indices of points, counted from 0", key)
		}
	case key == "heights":
		for _, x := range slices.Concat(p.data(key, point, Rationals)...) {
			m.cells.heights = append(m.cells.heights, x.Big())
		}
	case (key == "hodge" || key == "hodge_numbers") && textio.StartsNumber(textio.SkipSpace(p.rest)):
		if rows := p.data(key, point, Integers); len(rows) == 1 && len(rows[0]) == 2 {
			m.header.H11, m.header.H21 = int(rows[0][0].Int), int(rows[0][1].Int)
		}
	case slices.Contains(unboundedKeys, key) && !textio.HasPrefix(textio.SkipSpace(p.rest), "]"):
		p.failf(no, "not a polytope: the object has %q", key)
	default:
		p.skipValue()
	}
}

// data parses a value that is no polytope. It must be empty or have the given shape.
func (p *listReader) data(key string, want shape, kind Coordinates) [][]Number {
	coordinates := p.opts.Coordinates
	p.opts.Coordinates, p.dataKey = kind, key
	v := p.value()
	p.opts.Coordinates, p.dataKey = coordinates, ""
	if v.shape != want && v.shape != empty {
		p.failf(v.no, "%q cannot hold %v", key, v.shape)
	}
	return p.pop(v)
}

// polytopeObject returns the object's points with what its other members claim.
func (p *listReader) polytopeObject(no int, m *members) value {
	v := m.body
	if v.shape == point && m.bodyKey != "coordinates" && m.bodyKey != "coords" || v.shape == number {
		p.failf(v.no, "%q must hold a list of points, not %v", m.bodyKey, v.shape)
	}
	v.no = no
	triangulated := len(m.cells.simplices) > 0 || m.cells.heights != nil
	if triangulated {
		v.cells = new(m.cells)
	}
	side := cmp.Or(m.side, v.side)
	switch {
	case m.header.NPoints != 0 && (side == nil || side.IsM): // a row of the Kreuzer-Skarke Parquet files
		v.side = &Claims{Header: m.header, IsM: true, Evidence: Stated}
	case m.header.H11 == 0 && m.header.H21 == 0:
		v.side = side
	case side != nil || triangulated:
		v.side = &Claims{Header: m.header.hodge(), IsM: side != nil && side.IsM, Evidence: Checked}
	default:
		v.side = &Claims{Header: m.header.hodge(), Evidence: Open}
	}
	return v
}

// namedPoint orders the coordinates by name, since the order of keys means nothing.
func (p *listReader) namedPoint(no int, m *members) value {
	if len(m.axes) == 0 {
		p.failf(no, `%w: there is no list under "vertices", "points" or "normal_form"`, textio.ErrEmpty)
	} else if m.otherKey != "" {
		p.failf(no, "the value of %s is not an integer coordinate", textio.Quote([]byte(m.otherKey)))
	}
	slices.SortFunc(m.axes, func(a, b namedValue) int { return compareAxes(a.name, b.name) })
	var names []string
	for i, axis := range m.axes {
		if i > 0 && axis.name == m.axes[i-1].name {
			p.failf(no, "the key %s is repeated", textio.Quote([]byte(axis.name)))
		}
		names = append(names, axis.name)
		p.push(no, axis.value)
	}
	if len(p.stack) > len(m.axes) && !slices.Equal(names, p.axes) {
		p.failf(no, "this point's coordinates have other names than those of the point before")
	}
	p.axes = names
	return value{shape: point, no: no, cols: len(m.axes), side: m.side}
}
