package facets

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform/census"
	"github.com/facetwork/facetwork/normalform/census/store"
)

func (p *program) printSummary(s census.Summary, complete bool) error {
	columns := []string{"polytopes:10", "facets:11", "unique:9", "lattice", "complete", "repeats"}
	if s.Undecided > 0 {
		columns = append(columns, "undecided")
	}
	totals := p.NewTable(columns...)
	row := totals.NewRow()
	row.Int("polytopes", int(s.Polytopes))
	row.Int("facets", int(s.Facets))
	row.Int("unique", int(s.Unique))
	if s.NewByH11 == nil {
		p.Warn("the store mixes dimensions, so there is no table by h11; -csv gives each facet's")
	} else {
		row.Raw("new_by_h11", histogram(s.NewByH11))
		row.Raw("polytopes_by_h11", histogram(s.PolytopesByH11))
	}
	var sides []string
	for _, side := range []lattice.Side{lattice.M, lattice.N} {
		if s.PolytopesBySide[side] > 0 {
			sides = append(sides, side.String())
		}
	}
	row.String("lattice", strings.Join(sides, "+"))
	row.Bool("complete", complete)
	row.Int("repeats", int(s.Repeats))
	if s.Undecided > 0 {
		row.Int("undecided", int(s.Undecided))
	}
	if err := totals.Print(row); err != nil || p.JSON {
		return err
	}

	_, err := fmt.Fprintln(p.Out)
	table := p.NewTable("h11:10", "polytopes:11", "new:9")
	for _, h := range slices.Sorted(maps.Keys(s.PolytopesByH11)) {
		row := table.NewRow()
		row.Int("h11", h)
		row.Int("polytopes", int(s.PolytopesByH11[h]))
		row.Int("new", int(s.NewByH11[h]))
		err = table.Print(row) // the output keeps its first error
	}
	return err
}

// histogram writes a JSON object with its keys in numerical order.
func histogram(counts map[int]int64) string {
	var cells []string
	for _, h := range slices.Sorted(maps.Keys(counts)) {
		cells = append(cells, fmt.Sprintf(`"%d":%d`, h, counts[h]))
	}
	return "{" + strings.Join(cells, ",") + "}"
}

func (p *program) printFacets(facets []census.Facet) (err error) {
	table := p.NewTable("count:11", "polytopes:10", "first_h11", "vertices:-1")
	for _, f := range facets {
		row := table.NewRow()
		row.Int("count", int(f.Count))
		row.Int("polytopes", int(f.Polytopes))
		row.Int("first_h11", f.FirstH11)
		row.Text("vertices", f.Form.AppendText)
		err = table.Print(row)
	}
	return err
}

func (p *program) printShards(shards []store.Shard) (err error) {
	table := p.NewTable("shard", "records:10", "polytopes:10",
		"complete", "checked",
		"filter:-12", "file:-1")
	for _, s := range shards {
		row := table.NewRow()
		row.Int("shard", s.ID)
		row.Int("records", int(s.Records))
		row.Int("polytopes", int(s.Polytopes))
		row.Bool("complete", s.Complete)
		row.Bool("checked", !s.Unchecked)
		row.String("filter", s.Filter)
		row.String("file", s.Name)
		err = table.Print(row)
	}
	return err
}

func (p *program) occurrencePrinter() func(store.Occurrence) error {
	table := p.NewTable("line:10", "lattice", "h11", "multiplicity", "file:-1")
	return func(o store.Occurrence) error {
		row := table.NewRow()
		row.Int("line", o.Line)
		row.String("lattice", o.Side.String())
		row.Int("h11", o.H11)
		row.Int("multiplicity", o.Multiplicity)
		row.String("file", o.Shard.Name)
		if o.Shard.ID != 0 {
			row.Int("shard", o.Shard.ID)
		}
		return table.Print(row)
	}
}

// entryPrinter returns what -each or -containing does with a polytope as it is read.
func (p *program) entryPrinter() func(census.Entry) error {
	printOccurrence := p.occurrencePrinter()
	table := p.NewTable("line:6", "lattice", "h11", "facets", "unique", "multiplicities:-1")
	return func(e census.Entry) error {
		total, counts, forms := 0, []int{}, []string{}
		for _, m := range e.Facets {
			if p.containing != nil && m.Form == *p.containing {
				return printOccurrence(store.Occurrence{
					Shard: &store.Shard{Name: e.Record.File}, Line: e.Record.Line,
					Side: e.Side, H11: e.H11, Multiplicity: m.Count,
				})
			}
			if p.each {
				total, counts, forms = total+m.Count, append(counts, m.Count), append(forms, m.Form.String())
			}
		}
		if total == 0 {
			return nil
		}
		row := table.NewRow()
		row.Int("line", e.Record.Line)
		row.String("lattice", e.Side.String())
		row.Int("h11", e.H11)
		row.Int("facets", total)
		row.Int("unique", len(e.Facets))
		cli.SetJSON(row, "multiplicities", counts)
		row.Raw("forms", "["+strings.Join(forms, ",")+"]")
		row.String("file", e.Record.File)
		return table.Print(row)
	}
}
