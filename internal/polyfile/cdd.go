package polyfile

import (
	"fmt"
	"math/big"

	"github.com/facetwork/facetwork/internal/cdd"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
	"github.com/facetwork/facetwork/internal/textio"
)

func (r *reader) readCDD() error {
	return cdd.Read(r.Input, cdd.Limits{NumberBytes: r.opts.Coordinates.maxBytes(), Size: CheckSize}, r.emitCDD)
}

func (r *reader) emitCDD(b *cdd.Block) error {
	if !b.IsV && r.opts.Inequalities != nil {
		r.endRecord()
		return r.opts.Inequalities(b)
	}
	generators := b.Rows
	if !b.IsV {
		var err error
		if generators, err = r.verticesOf(b); err != nil {
			return r.Fail(b.Start, err)
		}
	}
	rec := Record{Line: b.Start}
	for i, g := range generators {
		p, err := r.pointOf(g)
		if err != nil && b.IsV {
			return r.Fail(b.Lines[i], err)
		} else if err != nil {
			return r.Fail(b.Start, err)
		}
		rec.Points = append(rec.Points, p)
	}
	return r.emit(rec)
}

// pointOf returns the point a/b of the generator (b, a).
func (r *reader) pointOf(g exact.Vector) ([]Number, error) {
	if err := cdd.CheckPoint(g); err != nil {
		return nil, err
	}
	p := make([]Number, len(g)-1)
	for j, a := range g[1:] {
		x := new(big.Rat).SetFrac(a.Big(), g[0].Big())
		var err error
		if p[j], err = numberOf(x, r.opts.Coordinates); err != nil {
			return nil, fmt.Errorf("not a lattice polytope: the coordinate %s %w", textio.Quote([]byte(x.RatString())), err)
		}
	}
	return p, nil
}

func (r *reader) verticesOf(b *cdd.Block) (exact.Matrix, error) {
	if len(b.Rows) > MaxInequalities {
		return nil, textio.OverLimit(MaxInequalities, "inequalities")
	}
	cone, err := b.Cone()
	if err != nil {
		return nil, err
	}
	if r.opts.Coordinates == Rationals { // Finds have long numbers, and the caller's context bounds the time.
		return cdd.Generators(r.ctx, cone, hull.LongWork)
	}
	if err := checkElimination(cone); err != nil {
		return nil, err
	}
	return cdd.Generators(hull.WithMemory(r.ctx, maxHullMemory), cone, hull.DefaultWork)
}
