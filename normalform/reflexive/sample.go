package reflexive

import (
	"context"
	"errors"
	"fmt"

	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/lattice"
)

// Limits of [Sample].
const (
	MaxSampleH11  = 40
	MaxSampleSize = 2_000_000 // for each h11
)

// The numbers of chains and steps are fixed, so a sample depends on the seed alone.
const (
	numChains     = 8
	warmUpSteps   = 40_000
	stepsPerDraw  = 64
	drawsPerRound = 128 // by each chain
	// A sample is given up after so many rounds with nothing new.
	patience = 20
)

// Sample returns n distinct reflexive 4-polytopes for each h11 from minH11 to
// maxH11, drawn by a random walk from the simplex. It needs no whole list, and is
// near to uniform but not exactly so: the walk never meets a polytope that no
// chain of its one-point steps leads to, and it leans to N polytopes with many
// vertices. docs/performance.md has the measured bias.
//
// If ctx ends, or with [ErrShort] when the walk meets nothing new, the list holds
// what was drawn.
func Sample(ctx context.Context, n, minH11, maxH11 int, opts *Options) (*List, error) {
	if err := checkRange(minH11, maxH11); err != nil {
		return nil, err
	}
	if n < 1 {
		return nil, fmt.Errorf("a sample must have at least 1 polytope, not %d", n)
	}
	if maxH11 > MaxSampleH11 || n > MaxSampleSize {
		return nil, fmt.Errorf("%w: samples go up to h11 = %d and %d polytopes for each", lattice.ErrTooLarge, MaxSampleH11,
			MaxSampleSize)
	}
	if minH11 <= MaxCheckedH11 && n > publishedByH11[minH11] {
		return nil, fmt.Errorf("there are only %d polytopes with h11 = %d, not %d", publishedByH11[minH11], minH11, n)
	}
	o, s := opts.orDefaults(), newStore(4, maxH11)
	var short error
	for h11 := minH11; h11 <= maxH11; h11++ {
		report := func() { o.Progress(int64(s.keys.size), int64(n)*int64(maxH11-minH11+1)) }
		if err := sampleLevel(ctx, s, n, h11, o, report); err != nil {
			return newList(s, minH11, maxH11), errors.Join(short, err)
		}
		if s.counts[h11] < n {
			short = errors.Join(short, fmt.Errorf("%w: the walk met only %d polytopes with h11 = %d", ErrShort, s.counts[h11], h11))
		}
	}
	return newList(s, minH11, maxH11), short
}

func sampleLevel(ctx context.Context, s *store, n, h11 int, opts Options, report func()) error {
	var chains [numChains]*chain
	var draws [numChains][]find
	for idle := 0; s.counts[h11] < n && idle < patience; idle++ {
		err := parallel.For(ctx, opts.Workers, numChains, func(_, i int) error {
			if chains[i] == nil {
				chains[i] = newChain(h11, opts.Seed, uint64(i))
				chains[i].draw(warmUpSteps)
			}
			draws[i] = draws[i][:0]
			for range drawsPerRound {
				if f, ok := chains[i].draw(stepsPerDraw); ok {
					draws[i] = append(draws[i], f)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		before := s.counts[h11]
		// Taking turns spreads a small sample over all chains.
		for turn := range drawsPerRound {
			for _, finds := range draws {
				if turn < len(finds) && s.counts[h11] < n {
					s.add(&finds[turn])
				}
			}
		}
		report()
		if s.counts[h11] > before {
			idle = -1
		}
	}
	return nil
}
