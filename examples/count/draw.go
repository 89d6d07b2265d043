package main

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"

	"github.com/facetwork/facetwork/triangulate"
)

// draw returns a triangulation, with heights if its sampler has them.
type draw func() (*triangulate.Triangulation, []*big.Int, error)

func (p *program) hasHeights() bool { return p.one || p.sampler != "fronts" }

func (p *program) newDraw(ctx context.Context, j job) (draw, error) {
	random := rand.New(rand.NewPCG(j.options.Seed, 0))
	switch {
	case p.one:
		return func() (*triangulate.Triangulation, []*big.Int, error) {
			return triangulate.FineRegularStar(ctx, j.config, &j.options)
		}, nil
	case p.sampler == "fast":
		return func() (*triangulate.Triangulation, []*big.Int, error) {
			return triangulate.RandomFRST(ctx, j.config, random)
		}, nil
	case p.sampler == "walk":
		sampler, err := triangulate.NewFairSampler(ctx, j.config, &j.options)
		return func() (*triangulate.Triangulation, []*big.Int, error) {
			t, err := sampler.Draw(ctx)
			if err != nil {
				return nil, nil, err
			}
			proof, err := t.Regularity(ctx)
			return t, proof.Heights, err
		}, err
	}
	sampler, err := triangulate.NewSampler(ctx, j.config, &j.options)
	return func() (*triangulate.Triangulation, []*big.Int, error) {
		t, err := sampler.Draw(ctx, random)
		return t, nil, err
	}, err
}

func (p *program) printDraws(ctx context.Context, j job) error {
	next, err := p.newDraw(ctx, j)
	if err != nil {
		return err
	}
	for range max(p.draws, 1) {
		t, heights, err := next()
		if err != nil {
			return err
		}
		if p.hasHeights() && (!t.Verify(triangulate.Certificate{Heights: heights}) || !t.IsFine() || p.frst && !t.IsStar()) {
			return errors.New("the heights failed their check")
		}
		if err := p.printTriangulation(j, t, heights); err != nil {
			return err
		}
	}
	return nil
}
