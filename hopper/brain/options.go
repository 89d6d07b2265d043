package brain

import (
	"errors"
	"fmt"
)

// Options describe a [Brain]. Start from [Paper] or [Small] and change what you need.
type Options struct {
	Sizes
	Training
	// Seed fixes the first weights and the batches, so one caller gets the same results every time.
	Seed uint64
}

// Sizes fix the network. A checkpoint loads only into a brain with the same sizes.
type Sizes struct {
	// Dim is the number of coordinates of a vertex.
	Dim int
	// Heads is the number of heads in every attention layer.
	Heads int
	// Base attends within each base, Whole over all vertices, and Joint over the
	// vertices and the plane. With one Joint layer the planes share all work on
	// the vertices, so a second one costs many times more.
	Base, Whole, Joint Stage
	// Hidden is the width inside the feed-forward blocks.
	Hidden int
	// Features adds the features that [Linear] uses to a plane's equation. The
	// paper has none.
	Features bool
}

// A Stage is a block of attention layers. Its tokens have Heads × Key entries.
type Stage struct{ Layers, Key int }

// Training says how a brain learns, and how far it trusts what it has learned.
type Training struct {
	// Every is the number of calls of Learn for each training step. With 0 the
	// brain keeps no samples and changes only by UnmarshalBinary.
	Every int
	// Batch is the number of samples in a step, drawn from the outcomes in turn.
	// Training waits for this many samples that improved and as many that did not.
	Batch int
	// Replay is the number of recent samples kept of each outcome.
	Replay int
	// Rate is Adam's learning rate.
	Rate float64
	// Floor is the least weight of a plane, as a fraction of the share of all hops
	// that improved. It is above 0 and at most 1.
	Floor float64
}

// Paper returns the sizes in section A.11 of the Hopper paper, for vertices with
// dim coordinates. The paper gives no hidden width and nothing of [Training].
func Paper(dim int) *Options {
	return &Options{
		Sizes: Sizes{Dim: dim, Heads: 2, Hidden: 64,
			Base: Stage{3, dim + 3}, Whole: Stage{4, 3*dim + 1}, Joint: Stage{4, 4*dim + 1}},
		Training: Training{Every: 64, Batch: 12, Replay: 4096, Rate: 0.001, Floor: 0.1},
	}
}

// Small returns a far cheaper network than [Paper], with one layer in each stage.
func Small(dim int) *Options {
	s := Paper(dim)
	s.Sizes = Sizes{Dim: dim, Heads: 2, Base: Stage{1, 4}, Whole: Stage{1, 8}, Joint: Stage{1, 8}, Hidden: 16, Features: true}
	s.Rate = 0.003
	return s
}

// maxWeights keeps a checkpoint near 400 MB at most. Paper(64) is within it.
const maxWeights = 1 << 24

func (s Options) check() error {
	for _, c := range []struct {
		name             string
		value, low, high int
	}{
		{"Dim", s.Dim, 1, 64}, {"Heads", s.Heads, 1, 8}, {"Hidden", s.Hidden, 1, 1024},
		{"Base.Layers", s.Base.Layers, 0, 16}, {"Base.Key", s.Base.Key, 1, 512},
		{"Whole.Layers", s.Whole.Layers, 0, 16}, {"Whole.Key", s.Whole.Key, 1, 512},
		{"Joint.Layers", s.Joint.Layers, 1, 16}, {"Joint.Key", s.Joint.Key, 1, 512},
		{"Every", s.Every, 0, 1 << 30}, {"Batch", s.Batch, classes, 4096}, {"Replay", s.Replay, s.Batch, 1 << 20},
	} {
		if c.value < c.low || c.value > c.high {
			return fmt.Errorf("brain: %s is %d, and must be from %d to %d", c.name, c.value, c.low, c.high)
		}
	}
	if !(s.Rate > 0 && s.Rate <= 1 && s.Floor > 0 && s.Floor <= 1) {
		return errors.New("brain: Rate and Floor must be above 0 and at most 1")
	}
	return nil
}
