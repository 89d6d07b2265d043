package polyfile

import (
	"cmp"
	"slices"

	"github.com/facetwork/facetwork/internal/textio"
)

// topcom emits a top-level list in square brackets. What follows it is TOPCOM's
// list of symmetry generators, or triangulations of it, or, as in JSON lines, the
// next polytope.
func (p *listReader) topcom(v value) error {
	for {
		rec := p.record(v)
		p.held = func() error { return p.finish(v, rec, false) }
		next, open, err := p.following("[{")
		if err != nil || open == 0 {
			return cmp.Or(p.release(), err)
		}
		isGenerators := next.shape == empty && open == '['
		isTriangulation := next.shape == polytope && isSimplices(p.top(next), rec.Points)
		if next.shape == polytope && open == '[' {
			if rec.Symmetries, err = p.generators(rec.Points, next); err != nil {
				return err
			}
			isGenerators = rec.Symmetries != nil
		}
		if isTriangulation && !isGenerators && constantColumn(rec.Points) >= 0 && open == '[' && !hasOnes(p.top(next)) {
			return p.Failf(next.no, "ambiguous: this list may be a triangulation of the points above it, "+
				`or another polytope; write the two as {"points": ..., "simplices": ...}, or put both into one list`)
		}
		if isGenerators || isTriangulation && open == '{' && hasOnes(rec.Points) {
			p.held = nil
			p.pop(next)
			return p.finishWithSeeds(v, rec)
		}
		if err := p.release(); err != nil {
			return err
		}
		if next.shape != polytope || open != '[' {
			return p.statement(open, next)
		}
		v = next
	}
}

// following parses the next top-level value if it is a list that opens with one of
// the given brackets. Otherwise open is 0.
func (p *listReader) following(brackets string) (v value, open byte, err error) {
	t, err := p.peekStatement()
	rest := textio.SkipSpace(p.rest)
	isObject := t.kind == '{' && (textio.HasPrefix(rest, `"`) || textio.HasPrefix(rest, "'"))
	if err != nil || !slices.Contains([]byte(brackets), t.kind) || isObject {
		return v, 0, err
	}
	if v, err = p.value(); err == nil {
		err = p.checkEnd()
	}
	return v, t.kind, err
}

// finishWithSeeds emits homogeneous points, and passes over the triangulations in
// braces that TOPCOM reads and writes after them.
func (p *listReader) finishWithSeeds(v value, rec Record) error {
	n := len(rec.Points)
	if err := p.finish(v, rec, true); err != nil {
		return err
	}
	for {
		seed, open, err := p.following("{")
		switch {
		case err != nil || open == 0:
			return err
		case seed.shape != empty && (seed.shape != polytope || indices(p.pop(seed), n) == nil):
			return p.Failf(seed.no, "expected a triangulation of the %d points above", n)
		}
	}
}

// release emits the list that is waiting to see what follows it, if any.
func (p *listReader) release() error {
	held := p.held
	p.held = nil
	if held == nil {
		return nil
	}
	return held()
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
func (p *listReader) generators(points [][]Number, next value) ([][]int, error) {
	n, dim := len(points), len(points[0])
	if next.cols == dim && n != dim {
		return nil, nil
	}
	rows := indices(p.top(next), MaxPoints)
	isWrong := func(row []int) bool { return len(row) != n || countDistinct(row) != n || slices.Max(row) != n-1 }
	bad := slices.IndexFunc(rows, isWrong)
	if bad < 0 {
		return rows, nil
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
		return nil, p.Failf(next.no, "symmetry generator %d is not a permutation of 0 to %d", bad+1, n-1)
	}
	return nil, nil
}
