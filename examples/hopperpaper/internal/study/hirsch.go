package study

import (
	"context"
	"fmt"
	"math"

	"github.com/facetwork/facetwork/examples/internal/chart"
	"github.com/facetwork/facetwork/examples/internal/searching"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/prismatoid"
	"github.com/facetwork/facetwork/hopper/rational"
	"github.com/facetwork/facetwork/hopper/search"
)

// A specimen is a prismatoid with a name.
type specimen struct {
	name string
	*prismatoid.Prismatoid
}

func newSpecimen(name string, p *rational.Polytope) (specimen, error) {
	q, err := prismatoid.New(p)
	return specimen{name, q}, err
}

func (q specimen) vertices() int { return len(q.Polytope().Vertices()) }

// A find is the best prismatoid of a search.
type find struct {
	specimen
	hopper.Result
	history []*chart.Panel
}

// prismatoid searches for width 6 with at most the given vertices.
func (s *study) prismatoid(ctx context.Context, vertices, offset int) (find, error) {
	setup, result, err := s.search(ctx, search.Problem{Game: search.Hirsch, Dim: 5, Size: vertices}, offset)
	if err != nil {
		return find{}, err
	}
	p, err := setup.Game.Polytope(ctx, result.Best.Points)
	if err != nil {
		return find{}, err
	}
	q, err := newSpecimen("this run", p)
	return find{q, result, searching.History(setup, result)}, err
}

func (s *study) hirsch(ctx context.Context) error {
	q, err := s.prismatoid(ctx, s.Vertices, 0)
	if err != nil {
		return err
	}
	s.smallest = q.specimen
	vertices, dim := "none found", "none found"
	if q.Width() > 5 {
		vertices, dim = fmt.Sprint(q.vertices()), fmt.Sprint(q.vertices()-5)
	}
	s.Headline("Fewest vertices of a 5-prismatoid of width 6", "24", vertices)
	s.Headline("Dimension of the non-Hirsch polytope that it gives", "19", dim)
	s.Figure("Section 4.1", "The search. It first reaches width 6, and then sheds a vertex at a time. "+
		"The paper expects its first find after hours, or weeks if the number of vertices is fixed.", 9, q.history...)
	table := s.Section.Add("Table A.13", fmt.Sprintf("The paper's prismatoid, times 1000, and ours, of width %d. "+
		"The last coordinate gives the base.", q.Width()), "vertex", "paper", "ours")
	theirs := published[len(published)-1].rows
	for v := range max(len(theirs), len(q.Best.Points)) {
		paper, ours := "", ""
		if v < len(theirs) {
			paper = fmt.Sprintf("%.0f", theirs[v])
		}
		if v < len(q.Best.Points) {
			ours = fmt.Sprintf("%.15g", q.Best.Points[v])
		}
		table.Row(fmt.Sprint(v+1), paper, ours)
	}
	return nil
}

// groups returns the prismatoids to compare: published ones, the infinite family, and ours.
func (s *study) groups(ctx context.Context) (known, family, ours []specimen, err error) {
	if known, err = publishedSpecimens(ctx); err != nil {
		return nil, nil, nil, err
	}
	for k := 1; k <= s.Family; k++ {
		q, err := prismatoid.Twisted(ctx, k)
		if err != nil {
			return nil, nil, nil, err
		}
		family = append(family, specimen{fmt.Sprint("MSW's family, k = ", k), q})
	}
	for i := range s.Sample {
		q, err := s.prismatoid(ctx, 0, 1+i)
		if err != nil {
			return nil, nil, nil, err
		}
		if q.Reached {
			ours = append(ours, q.specimen)
		}
	}
	return known, family, ours, nil
}

func (s *study) features(ctx context.Context) error {
	known, family, ours, err := s.groups(ctx)
	if err != nil {
		return err
	}
	table := s.Section.Add("Section 4.1.1", "Exact measures. The defect is the number of shortest paths between "+
		"the bases. The paper gives 64 for its prismatoid, which no reading of its definition that we tried reproduces. "+
		"The digraph is that of Matschke, Santos and Weibel (MSW): one without 2-cycles proves width 6.",
		"prismatoid", "vertices", "facets", "width", "defect", "digraph nodes", "arcs", "2-cycles")
	for _, q := range append(known[:len(known):len(known)], s.smallest) {
		g := q.Digraph()
		table.Row(q.name, fmt.Sprint(q.vertices()), fmt.Sprint(len(q.Polytope().Facets())), fmt.Sprint(q.Width()),
			q.Defect().String(), fmt.Sprintf("%d + %d", len(g.Nodes[0]), len(g.Nodes[1])),
			fmt.Sprint(len(g.Arcs)), fmt.Sprint(len(g.TwoCycles())))
	}
	explained := 0
	for _, q := range ours {
		if len(q.Digraph().TwoCycles()) == 0 {
			explained++
		}
	}
	s.Headline("Finds of width 6 whose digraph has no 2-cycle", "0 of 100", fmt.Sprintf("%d of %d", explained, len(ours)))
	s.Headline("Defect of the paper's prismatoid", "64", known[len(known)-1].Defect().String())
	return s.scales(known[:len(known)-1], known[len(known)-1:], family, ours)
}

func (s *study) scales(groups ...[]specimen) error {
	var extremes, spreads []chart.Series
	for i, name := range []string{"Santos and MSW", "Hopper paper", "MSW's family", "ours"} {
		extreme, spread := chart.Series{Name: name}, chart.Series{Name: name}
		for _, q := range groups[i] {
			scales, err := q.Scales()
			if err != nil {
				return fmt.Errorf("%s: %w", q.name, err)
			}
			largest, smallest := math.Log10(scales[0]), math.Log10(scales[len(scales)-1])
			extreme.At(smallest, largest)
			spread.At(math.Log10(float64(q.vertices())), largest-smallest)
		}
		if len(extreme.Points) > 0 {
			extremes, spreads = append(extremes, extreme), append(spreads, spread)
		}
	}
	left := chart.Marks("Extreme variances", "log10 smallest", "log10 largest", false, extremes...)
	right := chart.Marks("Their ratio", "log10 vertices", "log10 ratio", false, spreads...)
	left.Legend.Left, right.Legend.Left = false, false
	s.Figure("Figure 3", "The variances along the principal axes of one base, once those of the other are all 1; "+
		"floating point. The paper finds them orders of magnitude apart in all its prismatoids, and MSW's infinite "+
		"family close to those. Stretching a base changes no face, so only the ratio, on the right, has a meaning. "+
		"Ours are first finds of independent searches, whose starts and move favour thin bases. The family's k-th "+
		"member has width at least 4 + k, and the least stretch of its bases, a power of two, that gives it. So its "+
		"place here shows how little stretch it needs, and not the one that the paper drew.", 11, left, right)
	return nil
}
