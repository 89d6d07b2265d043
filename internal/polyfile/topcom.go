package polyfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/internal/textio"
)

// topcom emits a top-level list in square brackets. What follows it is TOPCOM's
// list of symmetry generators, or triangulations of it, or, as in JSON lines, the
// next polytope.
func (p *listReader) topcom(v value) {
	for p.err == nil {
		rec := p.record(v)
		p.held = func() error { return p.finish(v, rec, false) }
		next, open := p.following("[{")
		if open == 0 {
			p.release()
			return
		}
		isTriangulation := next.shape == polytope && isSimplices(p.top(next), rec.Points)
		if next.shape == polytope && open == '[' {
			rec.Symmetries = p.generators(rec.Points, next)
		}
		areGenerators := next.shape == empty && open == '[' || rec.Symmetries != nil
		switch {
		case p.err != nil:
		case areGenerators || isTriangulation && open == '{' && hasOnes(rec.Points):
			p.held = nil
			p.pop(next)
			p.err = p.finish(v, rec, true)
			p.skipTriangulations(len(rec.Points))
			return
		case isTriangulation && open == '[' && constantColumn(rec.Points) >= 0 && !hasOnes(p.top(next)):
			p.failf(next.no, "ambiguous: this list may be a triangulation of the points above it, "+
				`or another polytope; write the two as {"points": ..., "simplices": ...}, or put both into one list`)
		case next.shape == polytope && open == '[':
			p.release()
			v = next
		default:
			p.release()
			p.statement(open, next)
			return
		}
	}
}

// following parses the next top-level value if it is a list that opens with one of
// the given brackets. Otherwise, and after an error, open is 0.
func (p *listReader) following(brackets string) (v value, open byte) {
	open = p.peekStatement().kind
	rest := textio.SkipSpace(p.rest)
	isObject := open == '{' && (textio.HasPrefix(rest, `"`) || textio.HasPrefix(rest, "'"))
	if strings.IndexByte(brackets, open) < 0 || isObject {
		return v, 0
	}
	v = p.value()
	p.checkEnd()
	if p.err != nil {
		return v, 0
	}
	return v, open
}

// skipTriangulations passes over those in braces that TOPCOM reads and writes after n points.
func (p *listReader) skipTriangulations(n int) {
	for v, open := p.following("{"); open != 0; v, open = p.following("{") {
		if v.shape != empty && (v.shape != polytope || indices(p.pop(v), n) == nil) {
			p.failf(v.no, "expected a triangulation of the %d points above", n)
		}
	}
}

// release emits the list that is waiting to see what follows it, if any. The list
// is whole even if what follows it is faulty, and an error of its own comes first.
func (p *listReader) release() {
	if p.held != nil {
		p.err, p.held = cmp.Or(p.held(), p.err), nil
	}
}

func countDistinct(row []int) int { return len(slices.Compact(slices.Sorted(slices.Values(row)))) }

// isSimplices reports rows that could index simplices of homogeneous points.
func isSimplices(rows, points [][]Number) bool {
	simplices := indices(rows, len(points))
	isSimplex := func(s []int) bool { return len(s) == len(points[0]) && countDistinct(s) == len(s) }
	return simplices != nil && countFunc(simplices, isSimplex) == len(rows)
}

// generators returns next if it is a list of permutations of the points, and
// otherwise nil. A near miss is an error, and not a second polytope.
func (p *listReader) generators(points [][]Number, next value) [][]int {
	n, dim := len(points), len(points[0])
	if next.cols == dim && n != dim {
		return nil
	}
	rows := indices(p.top(next), MaxPoints)
	isWrong := func(row []int) bool { return len(row) != n || countDistinct(row) != n || slices.Max(row) != n-1 }
	bad := slices.IndexFunc(rows, isWrong)
	if bad < 0 {
		return rows
	}
	isNear := func(row []int) bool {
		return len(row) >= max(n-1, 4) && len(row) <= n+1 && countDistinct(row) >= len(row)-1
	}
	afterHomogeneous := constantColumn(points) >= 0 && next.cols != dim && !hasOnes(p.top(next))
	isPermuted := func(row []int) bool { return countDistinct(row) == len(row) && slices.Max(row) <= len(row) }
	switch {
	case next.cols == n && next.cols != dim && (afterHomogeneous || bad > 0),
		afterHomogeneous && countFunc(rows, isPermuted) == len(rows),
		countFunc(rows, isNear) == len(rows) && (next.cols != dim || slices.ContainsFunc(rows, isPermuted)):
		p.failf(next.no, "symmetry generator %d is not a permutation of 0 to %d", bad+1, n-1)
	}
	return nil
}
