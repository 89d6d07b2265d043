package main

import (
	"context"
	"fmt"
	"io"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/lattice/polyio/files"
)

func writeList(ctx context.Context, app *cli.App, source *input.Source, path string) error {
	app.Builtin = len(app.Args) == 0
	file, err := app.NewFile("-out", path)
	if err != nil {
		return err
	}
	format := func(ctx context.Context, r polyio.Record) ([]byte, error) {
		p, err := r.Polytope(ctx, source.Filter)
		if p == nil {
			return nil, err
		}
		return formatRecord(ctx, r, p)
	}
	writeTo := func(w io.Writer) error {
		return input.Each(ctx, source, format, func(text []byte) error { return files.Bytes(text)(w) })
	}
	return app.Out.Continue(file, func() error { return files.Gzipped(path, writeTo)(app.Out) })
}

// formatRecord writes an N polytope with its points as given, and an M polytope
// as a Kreuzer-Skarke record. Each reads back on its own side.
func formatRecord(ctx context.Context, r polyio.Record, p *lattice.Polytope) ([]byte, error) {
	if p.Dim() < p.AmbientDim() {
		return nil, fmt.Errorf("PALP reads no polytope of dimension %d in a space of dimension %d", p.Dim(), p.AmbientDim())
	}
	if r.Side == lattice.N {
		return polyio.AppendPALP(nil, r.Points, "lattice N")
	}
	header, err := headerOf(ctx, p)
	if err != nil {
		return nil, err
	}
	return polyio.AppendKS(nil, p.Vertices(), header)
}

// headerOf computes what a header says of an M polytope.
func headerOf(ctx context.Context, m *lattice.Polytope) (h polyio.Header, err error) {
	h.MVertices = len(m.Vertices())
	if h.MPoints, err = m.NumPoints(ctx); err != nil || !m.IsReflexive() {
		return h, err
	}
	n, err := m.OnSide(lattice.M, lattice.N)
	if err != nil {
		return h, err
	}
	h.NVertices = len(n.Vertices())
	if h.NPoints, err = n.NumPoints(ctx); err != nil || !hasKey(m.Dim(), "euler") {
		return h, err
	}
	hodge, err := m.Hodge(ctx, lattice.M)
	h.H11, h.H21, h.H31 = hodge.H11, hodge.H21, hodge.H31
	h.Euler, _ = hodge.Euler(m.Dim())
	return h, err
}
