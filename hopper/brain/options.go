package brain

import (
	"errors"
	"fmt"
)

// Options describe a [Brain]. Start from [Paper] and change what you need.
type Options struct {
	Sizes
	Training
	// Seed fixes the first weights and the batches, so one caller gets the same results every time.
	Seed uint64
}

// Sizes fix the network. A checkpoint brings its own.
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
	// Features adds 16 features to a plane's equation, such as how it splits each
	// base and how far it is from the centroid. The paper has none.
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

// maxWeights keeps a checkpoint near 400 MB at most. Paper(64) is within it.
const maxWeights = 1 << 24

// A limit is the range that an option must lie in.
type limit struct {
	name             string
	value, low, high int
}

func checkLimits(limits []limit) error {
	for _, c := range limits {
		if c.value < c.low || c.value > c.high {
			return fmt.Errorf("brain: %s is %d, and must be from %d to %d", c.name, c.value, c.low, c.high)
		}
	}
	return nil
}

// network checks the sizes and lays out their transformer. It allocates no weights.
func (s Sizes) network() (*transformer, error) {
	err := checkLimits([]limit{
		{"Dim", s.Dim, 1, 64}, {"Heads", s.Heads, 1, 8}, {"Hidden", s.Hidden, 1, 1024},
		{"Base.Layers", s.Base.Layers, 0, 16}, {"Base.Key", s.Base.Key, 1, 512},
		{"Whole.Layers", s.Whole.Layers, 0, 16}, {"Whole.Key", s.Whole.Key, 1, 512},
		{"Joint.Layers", s.Joint.Layers, 1, 16}, {"Joint.Key", s.Joint.Key, 1, 512},
	})
	if err != nil {
		return nil, err
	}
	network := newTransformer(s)
	// Adding up in floats keeps the check right where int has 32 bits.
	weights := 0.
	for _, d := range network.all {
		weights += float64(d.size())
	}
	if weights > maxWeights {
		return nil, fmt.Errorf("brain: these sizes need %.0f weights, and the limit is %d", weights, maxWeights)
	}
	return network, nil
}

func (t Training) check() error {
	if !(t.Rate > 0 && t.Rate <= 1 && t.Floor > 0 && t.Floor <= 1) {
		return errors.New("brain: Rate and Floor must be above 0 and at most 1")
	}
	return checkLimits([]limit{
		{"Every", t.Every, 0, 1 << 30}, {"Batch", t.Batch, classes, 4096}, {"Replay", t.Replay, t.Batch, 1 << 20},
	})
}
