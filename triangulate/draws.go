package triangulate

import (
	"cmp"
	"context"
	"iter"
	"math/big"
	"math/rand/v2"
)

// A DrawMethod is a way to draw random triangulations.
type DrawMethod int

const (
	// DrawUniform is a [Sampler], which is exactly uniform.
	DrawUniform DrawMethod = iota
	// DrawFair is a [FairSampler], which reaches larger sizes.
	DrawFair
	// DrawFast is [RandomFRST], which is far from uniform.
	DrawFast
)

// A Draw is a random triangulation.
type Draw struct {
	*Triangulation
	// Heights induce it. Only [DrawFast] gives them.
	Heights []*big.Int
}

// Draws yields n random triangulations of the kind that opts asks for, which opts.Seed
// fixes. An error ends the sequence.
func Draws(ctx context.Context, c *Configuration, method DrawMethod, n int, opts *Options) iter.Seq2[Draw, error] {
	return func(yield func(Draw, error) bool) {
		random := rand.New(rand.NewPCG(cmp.Or(opts, new(Options)).Seed, 0))
		var uniform *Sampler
		var fair *FairSampler
		var err error
		switch method {
		case DrawUniform:
			uniform, err = NewSampler(ctx, c, opts)
		case DrawFair:
			fair, err = NewFairSampler(ctx, c, opts)
		}
		if err != nil {
			yield(Draw{}, err)
			return
		}
		for range n {
			var d Draw
			switch {
			case uniform != nil:
				d.Triangulation, err = uniform.Draw(ctx, random)
			case fair != nil:
				d.Triangulation, err = fair.Draw(ctx)
			default:
				d.Triangulation, d.Heights, err = RandomFRST(ctx, c, random)
			}
			if !yield(d, err) || err != nil {
				return
			}
		}
	}
}
