package input

import (
	"context"
	"errors"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
)

// AddPolytopeFlags adds -lattice and the filters.
func (s *Source) AddPolytopeFlags() *Source {
	flags, all := s.AddSideFlag().app.Flags, lattice.Range{}
	flags.TextVar(&s.Filter.H11, "h11", all, "keep polytopes with h11 in this `range`, such as 7, 3-10 or 100-")
	flags.TextVar(&s.Filter.H21, "h21", all, "keep polytopes with h21 in this `range`")
	flags.TextVar(&s.Filter.H31, "h31", all, "keep polytopes of dimension 5 with h31 in this `range`")
	flags.TextVar(&s.Filter.Vertices, "num-vertices", all,
		"keep polytopes whose number of vertices, as written, is in this `range`")
	flags.Func("favourable", "`yes|no`: keep only the favourable polytopes, or only the others", func(v string) error {
		if v != "yes" && v != "no" {
			return errors.New("want yes or no")
		}
		s.Filter.Favourable = new(v == "yes")
		return nil
	})
	return s
}

// Keeps reports whether a record passes the filters. It takes no hull if there
// are none.
func (s *Source) Keeps(ctx context.Context, r polyio.Record) (bool, error) {
	if s.Filter == (lattice.Filter{}) {
		return true, nil
	}
	p, err := s.Polytope(ctx, r)
	return p != nil, err
}
