package main

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
)

// job is one record on its way to the output.
type job struct {
	record  polyio.Record
	config  *triangulate.Configuration // nil if the filters drop the record
	options triangulate.Options
	row     *cli.Row // nil until it is counted
	// coordinates are the points in JSON, if triangulations are printed.
	coordinates []byte
}

// start runs for several records at once, so it counts only what a share of the
// memory allows.
func (p *program) start(ctx context.Context, r polyio.Record) (j job, err error) {
	j = job{record: r, options: p.options}
	j.options.Progress = p.Progress("search")
	if j.config, err = p.configuration(ctx, r); j.config == nil {
		return j, err
	}
	if j.options.Orbits {
		if j.options.Symmetries, err = renumber(r, j.config); err != nil {
			return j, err
		}
	}
	if p.lists() {
		j.coordinates, err = coordinates(j.config.Points(), r.Scale)
		return j, err
	}
	p.memory.RLock()
	defer p.memory.RUnlock()
	share := j.options
	share.Memory /= int64(share.Workers)
	if j.row, err = p.count(ctx, r, j.config, share); errors.Is(err, triangulate.ErrBudget) && share.Workers > 1 {
		return j, nil
	}
	return j, err
}

// finish runs for one record at a time, in order.
func (p *program) finish(ctx context.Context, j job) (err error) {
	if j.config == nil {
		return nil
	}
	if p.lists() {
		return p.printTriangulations(ctx, j)
	}
	if j.row == nil {
		p.memory.Lock()
		defer p.memory.Unlock()
		if j.row, err = p.count(ctx, j.record, j.config, j.options); err != nil {
			return err
		}
	}
	return p.table.Print(j.row)
}

func (p *program) count(ctx context.Context, r polyio.Record, c *triangulate.Configuration, options triangulate.Options,
) (*cli.Row, error) {
	row := input.NewRow(p.table, r)
	if p.frst {
		row.String("lattice", r.Side.String())
	}
	row.Int("dim", c.Dim())
	row.Int("points", len(c.Points()))
	if p.sample {
		e, err := p.estimate(ctx, c, &options)
		if err != nil {
			return nil, err
		}
		row.Big("count", e.Exact)
		row.Float("log10_estimate", e.Log10, 4, math.Round)
		row.Float("log10_stderr", e.StdErr, 4, math.Ceil)
		low, high := e.Interval()
		row.Float("log10_low", low, 4, math.Floor)
		row.Float("log10_high", high, 4, math.Ceil)
		return row, nil
	}
	if options.Orbits {
		group, err := c.Group(ctx, &options)
		if err != nil {
			return nil, err
		}
		row.Int("symmetries", len(group))
	}
	n, err := p.backend.Count(ctx, c, &options)
	if err != nil {
		return nil, err
	}
	row.Big("count", n)
	return row, nil
}

func (p *program) estimate(ctx context.Context, c *triangulate.Configuration, o *triangulate.Options,
) (triangulate.Estimate, error) {
	if p.sampler == triangulate.DrawFair {
		annealed, err := triangulate.AnnealCount(ctx, c, o)
		return annealed.Estimate, err
	}
	return triangulate.EstimateCount(ctx, c, o)
}

// configuration returns the points to triangulate, or nil if the filters drop them.
func (p *program) configuration(ctx context.Context, r polyio.Record) (*triangulate.Configuration, error) {
	if p.frst {
		polytope, _, err := r.Reflexive(ctx, p.source.Filter, p.source.Warn)
		if polytope == nil {
			return nil, err
		}
		if polytope, err = polytope.OnSide(r.Side, lattice.N); err != nil {
			return nil, err
		}
		return triangulate.ToricPoints(ctx, polytope)
	}
	if p.source.Filter != (lattice.Filter{}) {
		if polytope, err := r.Polytope(ctx, p.source.Filter); polytope == nil {
			return nil, err
		}
	}
	if p.latticePoints {
		polytope, err := lattice.Hull(ctx, r.Points)
		if err != nil {
			return nil, err
		}
		return triangulate.LatticePoints(ctx, polytope)
	}
	return triangulate.NewConfiguration(r.Points)
}

// renumber returns a record's symmetries, which index its points as written.
func renumber(r polyio.Record, c *triangulate.Configuration) ([][]int, error) {
	if len(r.Symmetries) == 0 {
		return nil, nil
	}
	symmetries := make([][]int, len(r.Symmetries))
	for g, perm := range r.Symmetries {
		symmetries[g] = slices.Repeat([]int{-1}, len(c.Points()))
		for from, to := range perm {
			if i := c.Index(r.Points[from]); i >= 0 {
				symmetries[g][i] = c.Index(r.Points[to])
			}
		}
		if slices.Contains(symmetries[g], -1) {
			return nil, errors.New("the file's symmetries are of other points than those triangulated; " +
				"remove them to use all lattice symmetries")
		}
	}
	return symmetries, nil
}
