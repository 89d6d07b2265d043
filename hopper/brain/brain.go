package brain

import (
	"cmp"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/internal/kernel"
)

// A Brain is a hopper.Guide that runs a transformer over the vertices and a plane, and
// trains it while it is in use. Make one with [New]. All its methods may be called
// concurrently.
type Brain struct {
	dim        int
	training   Training
	current    atomic.Pointer[snapshot]
	workspaces sync.Pool
	malformed  atomic.Uint64

	// stepping is held for a whole training step, and is taken before recording.
	stepping sync.Mutex
	adam     *kernel.Adam
	gradient []float64
	batch    []sample
	question hopper.Question
	work     workspace

	// recording is held only to copy samples in or out.
	recording sync.Mutex
	replay    replay
	samples   [classes]uint64
	pending   int // samples since the last step
}

// New returns an untrained brain, which weighs all planes alike. There are no default
// sizes, so opts must not be nil.
func New(opts *Options) (*Brain, error) {
	s := *cmp.Or(opts, new(Options))
	network, err := s.network()
	if err != nil {
		return nil, err
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(s.Seed, 0))
	b := &Brain{dim: s.Dim, training: s.Training, batch: make([]sample, s.Batch)}
	b.replay = replay{capacity: s.Replay, random: random}
	b.workspaces.New = func() any { return new(workspace) }
	b.start(&snapshot{model: network, sizes: s.stored(), weights: network.initial(random)})
	return b, nil
}

// start publishes a snapshot, and makes a new optimiser of its size.
func (b *Brain) start(from *snapshot) {
	b.adam = kernel.NewAdam(len(from.weights), 0.9, 0.999, 1e-8)
	b.gradient, b.samples = make([]float64, len(from.weights)), from.samples
	b.current.Store(from)
}
