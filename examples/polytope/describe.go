package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform"
)

var columns = []string{
	"dim", "vertices", "facets", "points", "volume", "reflexive",
	"lattice", "h11", "h21", "h31", "h22", "euler:6", "favourable", "normal_form:-1", "affine_normal_form:-1",
}

// sidedKeys hold a value that depends on the side, or points that are on one.
var sidedKeys = []string{"lattice", "h11", "h21", "h31", "h22", "euler", "favourable", "normal_form", "affine_normal_form"}

func describeAll(ctx context.Context, app *cli.App, source *input.Source, only *cli.Only) error {
	source.NeedsSide = !only.Given() || only.Names(sidedKeys...) || source.Side != nil
	wanted := slices.DeleteFunc(slices.Clone(columns), func(c string) bool {
		if c == "lattice" {
			return !source.NeedsSide
		}
		return only.Given() && !only.Names(cli.Key(c))
	})
	table := app.NewTable(append([]string{"line:6"}, wanted...)...)
	describe := func(ctx context.Context, r polyio.Record) (*cli.Row, error) {
		p, err := r.Polytope(ctx, source.Filter)
		if p == nil {
			return nil, err
		}
		d := description{row: input.NewRow(table, r), polytope: p, side: r.Side}
		d.hodge = sync.OnceValues(func() (lattice.Hodge, error) { return p.Hodge(ctx, r.Side) })
		for _, c := range wanted {
			key := cli.Key(c)
			if err := d.add(ctx, key); input.IsPastLimit(err) {
				d.row.Omit(r.At(ctx, fmt.Errorf("%s is left out: %w", key, err)))
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", key, err)
			}
		}
		return d.row, nil
	}
	return errors.Join(input.Each(ctx, source, describe, table.Print), table.Err())
}

type description struct {
	row      *cli.Row
	polytope *lattice.Polytope
	side     lattice.Side
	hodge    func() (lattice.Hodge, error)
}

func (d *description) add(ctx context.Context, key string) error {
	p := d.polytope
	switch key {
	case "dim":
		d.row.Int(key, p.Dim())
	case "vertices":
		d.row.Int(key, len(p.Vertices()))
	case "facets":
		d.row.Int(key, p.NumFacets())
	case "points":
		n, err := p.NumPoints(ctx)
		if err != nil {
			return err
		}
		d.row.Int(key, n)
	case "volume":
		volume, err := p.Volume(ctx)
		if err != nil {
			return err
		}
		d.row.String(key, volume.String())
	case "reflexive":
		d.row.Bool(key, p.IsReflexive())
		if q, centre, err := p.Centred(); err == nil && q != p {
			cli.SetJSON(d.row, "reflexive_about", centre)
		}
	case "lattice":
		d.row.String(key, d.side.String())
	case "normal_form":
		return d.addForm(key, normalform.Linear)
	case "affine_normal_form":
		return d.addForm(key, normalform.Affine)
	default:
		return d.addHodge(key)
	}
	return nil
}

func (d *description) addForm(key string, normalise func(*lattice.Polytope) (normalform.Form, error)) error {
	form, err := normalise(d.polytope)
	if err == nil {
		d.row.Text(key, form.AppendText)
	}
	return err
}

// hasKey reports whether a reflexive polytope of a dimension has a key about its
// hypersurface.
func hasKey(dim int, key string) bool {
	switch key {
	case "h21", "favourable":
		return dim >= 4
	case "h31", "h22":
		return dim == 5
	case "euler":
		return dim == 4 || dim == 5
	}
	return true
}

func (d *description) addHodge(key string) error {
	dim := d.polytope.Dim()
	if !d.polytope.IsReflexive() || !hasKey(dim, key) {
		return nil
	}
	h, err := d.hodge()
	if err != nil {
		return err
	}
	if key == "favourable" {
		d.row.Bool(key, h.Favourable)
		return nil
	}
	chi, _ := h.Euler(dim)
	d.row.Int(key, map[string]int{"h11": h.H11, "h21": h.H21, "h31": h.H31, "h22": h.H22, "euler": chi}[key])
	return nil
}
