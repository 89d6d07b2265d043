package lattice

// AppendFacets is [Polytope.Facets] for loops over long lists: it appends to dst, and
// as a rule allocates nothing.
func (p *Polytope) AppendFacets(dst []Facet) ([]Facet, error) {
	if p.small == nil {
		facets, err := p.Facets()
		return append(dst, facets...), err
	}
	for rows, d := p.small, p.dim; len(rows) > d; rows = rows[d+1:] {
		dst = append(dst, Facet{Normal: rows[:d:d], Offset: rows[d]})
	}
	return dst, nil
}
