package main

import (
	"context"
	"iter"
	"math/rand/v2"

	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/twoface"
)

// samplers yield threefolds of a prepared record without end.
var samplers = map[string]func(ctx context.Context, c choice, seed uint64) iter.Seq2[choice, error]{
	"two-face": func(ctx context.Context, c choice, seed uint64) iter.Seq2[choice, error] {
		return c.withFaces(twoface.Random(ctx, c.family.Configuration(), &twoface.Options{Seed: seed}))
	},
	"fair": func(ctx context.Context, c choice, seed uint64) iter.Seq2[choice, error] {
		options := &triangulate.Options{Fine: true, Regular: true, Star: true, Seed: seed}
		sampler, err := triangulate.NewFairSampler(ctx, c.family.Configuration(), options)
		return c.withDraws(func() (*triangulate.Triangulation, error) {
			if err != nil {
				return nil, err
			}
			return sampler.Draw(ctx)
		})
	},
	"fast": func(ctx context.Context, c choice, seed uint64) iter.Seq2[choice, error] {
		random := rand.New(rand.NewPCG(seed, 0))
		return c.withDraws(func() (*triangulate.Triangulation, error) {
			t, _, err := triangulate.RandomFRST(ctx, c.family.Configuration(), random)
			return t, err
		})
	},
}

func (c choice) withFaces(list iter.Seq2[*twoface.Triangulation, error]) iter.Seq2[choice, error] {
	return func(yield func(choice, error) bool) {
		for faces, err := range list {
			c.faces = faces
			if !yield(c, err) {
				return
			}
		}
	}
}

func (c choice) withDraws(draw func() (*triangulate.Triangulation, error)) iter.Seq2[choice, error] {
	return func(yield func(choice, error) bool) {
		for {
			frst, err := draw()
			c.frst = frst
			if !yield(c, err) {
				return
			}
		}
	}
}

// choices yields the threefolds that the flags ask of a prepared record.
func (p *program) choices(ctx context.Context, c choice) iter.Seq2[choice, error] {
	return func(yield func(choice, error) bool) {
		switch {
		case c.family == nil:
		case p.all:
			c.withFaces(twoface.All(ctx, c.family.Configuration(), &twoface.Options{Classes: p.classes}))(yield)
		case p.random > 0:
			drawn := 0
			for next, err := range samplers[p.sampler](ctx, c, p.app.Seed) {
				drawn++
				if !yield(next, err) || drawn == p.random {
					return
				}
			}
		default:
			yield(c, nil)
		}
	}
}
