package polyfile

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/internal/textio"
)

// labelLine finds PALP's labels in a line.
var labelLine = textio.NewPattern(`(^|\s)([MN]:[0-9]+ +[0-9]+|H: ?[0-9]+,[0-9]+)`)

// cutSize takes PALP's "rows cols", both positive, from the start of text.
func cutSize(text []byte) (rows, cols int64, rest []byte, ok bool) {
	a, rest := textio.CutField(text)
	b, rest := textio.CutField(rest)
	rows, okRows := textio.ParseDigits(a)
	cols, okCols := textio.ParseDigits(b)
	return rows, cols, rest, okRows && okCols && rows > 0 && cols > 0
}

// ParseLabels reads the text after a matrix's size or a weight system. It passes
// over words that are no label of PALP's, so any comment is allowed, but a label
// must be followed by its numbers. The first of M: and N: is the matrix's own side.
func ParseLabels(all []byte) (c Claims, err error) {
	h := &c.Header
	for word, text := textio.CutField(all); len(word) > 0; word, text = textio.CutField(text) {
		colon := bytes.IndexByte(word, ':')
		label, value := word[:colon+1], word[colon+1:]
		if len(value) == 0 {
			if next, rest := textio.CutField(text); textio.StartsNumber(next) {
				value, text = next, rest
			}
		}
		ok := true
		switch string(label) {
		case "M:", "N:":
			points, vertices := &h.NPoints, &h.NVertices
			if label[0] == 'M' {
				points, vertices = &h.MPoints, &h.MVertices
			}
			if c.Evidence == Bare {
				c.Evidence, c.IsM = Stated, label[0] == 'M'
			}
			ok = len(value) == 0 || setCount(points, value)
			if next, rest := textio.CutField(text); setCount(vertices, next) {
				text = rest
			}
		case "H:":
			for _, hodge := range [...]*int{&h.H11, &h.H21, &h.H31} {
				if len(value) > 0 {
					var first []byte
					first, value, _ = bytes.Cut(value, []byte(","))
					ok = ok && setCount(hodge, first)
				}
			}
			h.Euler = 2 * (h.H11 - h.H21)
			if h.H31 != 0 {
				h.Euler = 6 * (8 + h.H11 - h.H21 + h.H31)
			}
			if next, rest := textio.CutField(text); len(next) > 2 && next[0] == '[' && next[len(next)-1] == ']' {
				if v, ok := textio.ParseShort(next[1 : len(next)-1]); ok {
					h.Euler, text = int(v), rest
				}
			}
		case "Pic:":
			ok = setCount(&h.Picard, value)
		case "Cor:":
			ok = setCount(&h.Correction, value)
		}
		if !ok {
			return c, fmt.Errorf("malformed %s in the header", textio.Quote(word))
		}
	}
	switch {
	case c.Evidence != Bare || len(textio.SkipSpace(all)) == 0:
	case *h != Header{}: // PALP computes these with its input as M.
		c.Evidence, c.IsM = Likely, true
	default:
		c = parseProse(all)
	}
	return c, nil
}

var (
	proseSide  = textio.NewPattern(`(^|\W)(?i:lattice|side) *[:= ] *([MN])($|[\s,;.)])`)
	proseHodge = textio.NewPattern(`(?i)\bh_?11 *[=:] *([0-9]+)\W+h_?(?:21|12) *[=:] *([0-9]+)|` +
		`\(h_?11, *h_?(?:21|12)\) *= *\(([0-9]+), *([0-9]+)\)`)
)

// parseProse finds "lattice M", or "h11=1, h21=101", in a title or a comment.
func parseProse(text []byte) (c Claims) {
	if !bytes.ContainsAny(text, "MNhH") {
		return c
	}
	if found := proseSide().FindSubmatch(text); found != nil {
		return statedSide(string(found[2]))
	}
	if found := proseHodge().FindSubmatch(text); found != nil {
		setCount(&c.Header.H11, slices.Concat(found[1], found[3]))
		setCount(&c.Header.H21, slices.Concat(found[2], found[4]))
		c.Evidence = Open
	}
	return c
}

// noteTitle keeps what a title or comment says about the side of what follows it.
func (r *reader) noteTitle(text []byte) {
	if !bytes.ContainsAny(text, "MNhH") {
		return
	}
	c := parseProse(text)
	if at := labelLine().FindIndex(text); at != nil {
		c, _ = ParseLabels(text[at[0]:]) // as far as they are well formed
		c.Evidence = max(c.Evidence, Checked)
	}
	if c.Evidence != Bare {
		r.titled = c
	}
}

func isSideKey(key string) bool { return key == "lattice" || key == "side" }

func isSide(text string) bool { return strings.EqualFold(text, "M") || strings.EqualFold(text, "N") }

func statedSide(text string) Claims {
	return Claims{IsM: strings.EqualFold(text, "M"), Evidence: Stated}
}

// field returns the field that a key of JSON or a column of Parquet fills, or nil.
func (h *Header) field(key string) *int {
	switch key {
	case "point_count":
		return &h.MPoints
	case "vertex_count":
		return &h.MVertices
	case "dual_point_count":
		return &h.NPoints
	case "facet_count":
		return &h.NVertices
	case "h11", "h_11":
		return &h.H11
	case "h12", "h21", "h_12", "h_21":
		return &h.H21
	case "euler_characteristic":
		return &h.Euler
	}
	return nil
}

// hodge returns the part of a header that does not speak of a side.
func (h Header) hodge() Header { return Header{H11: h.H11, H21: h.H21, Euler: h.Euler} }

func setCount(dst *int, text []byte) bool {
	v, ok := textio.ParseDigits(text)
	if !ok || v > math.MaxInt32 {
		return false
	}
	*dst = int(v)
	return true
}
