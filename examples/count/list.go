package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
)

// lists reports whether the program prints triangulations, and not their number.
func (p *program) lists() bool { return p.list || p.one || p.draws > 0 }

func (p *program) hasHeights() bool { return p.one || p.sampler != triangulate.DrawUniform }

func (p *program) printTriangulations(ctx context.Context, j job) error {
	switch {
	case p.one:
		t, heights, err := triangulate.FineRegularStar(ctx, j.config, &j.options)
		if err != nil {
			return err
		}
		return p.printTriangulation(j, t, heights)
	case p.list:
		return input.Use(ctx, nil, p.backend.All(ctx, j.config, &j.options), func(t *triangulate.Triangulation) error {
			return p.printTriangulation(j, t, nil)
		})
	}
	draws := triangulate.Draws(ctx, j.config, p.sampler, p.draws, &j.options)
	return input.Use(ctx, nil, draws, func(d triangulate.Draw) error {
		if p.sampler == triangulate.DrawFair {
			proof, err := d.Regularity(ctx)
			if err != nil {
				return err
			}
			d.Heights = proof.Heights
		}
		return p.printTriangulation(j, d.Triangulation, d.Heights)
	})
}

// printTriangulation prints a whole row, which reads back as the same points on
// the same side. heights may be nil.
func (p *program) printTriangulation(j job, t *triangulate.Triangulation, heights []*big.Int) error {
	if p.hasHeights() && (!t.Verify(triangulate.Certificate{Heights: heights}) || !t.IsFine() || p.frst && !t.IsStar()) {
		return errors.New("the heights failed their check")
	}
	simplices, _ := t.AppendText(nil) // cannot fail
	p.fitColumns(len(j.coordinates), len(simplices))
	row := input.NewRow(p.table, j.record)
	if p.frst {
		row.String("input_lattice", j.record.Side.String())
		row.String("lattice", lattice.N.String())
	} else {
		row.String("lattice", j.record.Side.String())
	}
	row.Append("coordinates", func(b []byte) []byte { return append(b, j.coordinates...) })
	row.Append("simplices", func(b []byte) []byte { return append(b, simplices...) })
	if heights != nil {
		texts := make([]string, len(heights))
		for i, h := range heights {
			texts[i] = h.String()
		}
		cli.SetJSON(row, "heights", texts)
	}
	return p.table.Print(row)
}

// coordinates returns points in JSON. Those that were read as fractions, and
// multiplied by scale, are fractions again, in strings.
func coordinates(points []lattice.Point, scale int64) ([]byte, error) {
	if scale == 0 {
		return json.Marshal(points)
	}
	fractions := make([][]*big.Rat, len(points))
	for i, p := range points {
		for _, x := range p {
			fractions[i] = append(fractions[i], big.NewRat(x, scale))
		}
	}
	return json.Marshal(fractions)
}

// fitColumns starts a new table when a list is too long to stand under its heading.
func (p *program) fitColumns(coordinates, simplices int) {
	if coordinates <= p.widths.coordinates && (!p.hasHeights() || simplices <= p.widths.simplices) {
		return
	}
	p.widths.coordinates, p.widths.simplices = max(p.widths.coordinates, coordinates), max(p.widths.simplices, simplices)
	columns := []string{"line:6"}
	if p.frst {
		columns = append(columns, "input_lattice")
	}
	columns = append(columns, "lattice", fmt.Sprint("coordinates:", -p.widths.coordinates),
		fmt.Sprint("simplices:", -p.widths.simplices))
	if p.hasHeights() {
		columns = append(columns, "heights:-1")
	}
	p.table = p.NewTable(columns...)
}
