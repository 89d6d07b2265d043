package brain

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/internal/kernel"
)

// A model maps planes to logits of the outcomes, with the weights that are on the tape.
type model interface {
	// encode does the work that all planes of the scene share.
	encode(t *tape, s *scene)
	// logits returns a column for each of the planes from to to.
	logits(t *tape, s *scene, from, to int) *matrix
	// chunk is the number of planes that logits is fastest with.
	chunk() int
	// sideLoss returns any loss besides that of the outcome, and sets its gradient.
	sideLoss(t *tape, s *scene) float64
}

// Stats say what a guide has seen and done.
type Stats struct {
	// Weights is the number of trained parameters.
	Weights int
	// Samples counts the calls of Learn by hopper.Outcome, and Steps the training
	// steps. Checkpoints carry both.
	Samples [3]uint64
	Steps   int
	// Loss is a running mean of the cross-entropy of the outcome in this process's
	// training batches. Guessing gives ln 3, or ln 2 if one outcome never occurs.
	Loss float64
	// Malformed counts the calls ignored because they broke the contract of
	// hopper.Question, or were of another dimension than the brain.
	Malformed uint64
}

// A snapshot is what Weigh reads. It never changes once published.
type snapshot struct {
	weights []float64
	samples [classes]uint64
	steps   int
	loss    float64
}

type workspace struct {
	tape
	scene scene
}

// A learner is a guide that trains a model while it is in use.
type learner struct {
	model      model
	sizes      Sizes // zero for the linear model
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

func (l *learner) init(m model, s Options, weights []float64, r *rand.Rand) {
	l.model, l.sizes, l.training = m, s.Sizes, s.Training
	l.current.Store(&snapshot{weights: weights})
	l.workspaces.New = func() any { return new(workspace) }
	l.adam = kernel.NewAdam(len(weights), 0.9, 0.999, 1e-8)
	l.gradient, l.batch = make([]float64, len(weights)), make([]sample, s.Batch)
	l.replay = replay{capacity: s.Replay, random: r}
}

// Weigh sets weights[i] to the estimated chance that a region bounded by q.Planes[i]
// improves the polytope, but to no less than [Training.Floor] allows. A malformed
// question gets equal weights and is counted in [Stats].
func (l *learner) Weigh(q *hopper.Question, weights []float64) {
	if !wellFormed(q, l.sizes.Dim) || len(weights) < len(q.Planes) {
		l.malformed.Add(1)
		kernel.Fill(weights, 1)
		return
	}
	now, w := l.current.Load(), l.workspaces.Get().(*workspace)
	defer l.workspaces.Put(w)
	// Training sees the outcomes equally often, and Bayes' rule restores their rates.
	var rate [classes]float64
	for c, n := range now.samples {
		rate[c] = float64(n) + 1
	}
	floor := max(l.training.Floor*rate[hopper.Improved]/(rate[0]+rate[1]+rate[2]), math.SmallestNonzeroFloat64)

	w.start(now.weights, nil)
	w.scene.set(&w.tape, q)
	l.model.encode(&w.tape, &w.scene)
	for from, used := 0, w.mark(); from < len(q.Planes); from += l.model.chunk() {
		p := l.model.logits(&w.tape, &w.scene, from, min(from+l.model.chunk(), len(q.Planes)))
		kernel.Softmax(classes, p.stride, p.value, 1)
		for j := range p.cols {
			improved := rate[0] * p.value[j]
			chance := improved / (improved + rate[1]*p.value[p.stride+j] + rate[2]*p.value[2*p.stride+j])
			if !(chance >= floor) {
				chance = floor
			}
			weights[from+j] = chance
		}
		w.release(used)
	}
	w.scene.Question = nil
}

// Learn copies the sample into the replay buffer. Once in [Training.Every] calls it
// also takes a training step, unless another caller is taking one, so no caller waits
// for a step but its own. A malformed sample is dropped and counted in [Stats].
func (l *learner) Learn(q *hopper.Question, outcome hopper.Outcome) {
	if outcome < 0 || outcome >= classes || !wellFormed(q, l.sizes.Dim) {
		l.malformed.Add(1)
		return
	}
	// A region may be refused before any plane is chosen, which says nothing of planes.
	if len(q.Planes) > 0 && l.remember(q, outcome) {
		defer l.stepping.Unlock()
		l.step()
	}
}

// remember stores a sample. If a step is due, it takes l.stepping, draws the batch
// and returns true.
func (l *learner) remember(q *hopper.Question, outcome hopper.Outcome) bool {
	l.recording.Lock()
	defer l.recording.Unlock()
	l.samples[outcome] = min(l.samples[outcome]+1, maxCount)
	if l.training.Every == 0 {
		return false
	}
	l.replay.add(q, outcome)
	l.pending = min(l.pending+1, l.training.Every)
	if l.pending < l.training.Every || !l.replay.holds(l.training.Batch) || !l.stepping.TryLock() {
		return false
	}
	l.pending = 0
	l.replay.draw(l.batch, &l.question)
	return true
}

// forward returns the losses of one sample. Propagating l.work then adds their gradient to l.gradient.
func (l *learner) forward(weights []float64, q *hopper.Question, outcome hopper.Outcome) (main, side float64) {
	t, s := &l.work.tape, &l.work.scene
	t.start(weights, l.gradient)
	s.set(t, q)
	l.model.encode(t, s)
	main = t.crossEntropy(l.model.logits(t, s, 0, len(q.Planes)), int(outcome))
	return main, l.model.sideLoss(t, s)
}

// maxGradient is the length to which a batch's gradient is cut.
const maxGradient = 1

// step trains on l.batch and publishes the result.
func (l *learner) step() {
	next, loss, share := *l.current.Load(), 0., 1/float64(len(l.batch))
	clear(l.gradient)
	for i := range l.batch {
		l.batch[i].view(&l.question)
		main, _ := l.forward(next.weights, &l.question, l.batch[i].outcome)
		l.work.propagate()
		loss += share * main
	}
	length := math.Sqrt(kernel.Dot(l.gradient, l.gradient))
	if !(length <= math.MaxFloat64) {
		return
	}
	kernel.Scale(l.gradient, min(share, maxGradient/length), l.gradient)
	next.weights = slices.Clone(next.weights)
	l.adam.Step(next.weights, l.gradient, l.training.Rate)
	// Whatever was loaded and however long it trains, its checkpoints must load.
	for i, w := range next.weights {
		if math.Abs(w) > maxWeight {
			next.weights[i] = math.Copysign(maxWeight, w)
		}
	}
	next.steps = min(next.steps+1, maxSteps)
	if next.loss == 0 {
		next.loss = loss
	}
	next.loss += (loss - next.loss) / 64
	l.recording.Lock()
	next.samples = l.samples
	l.recording.Unlock()
	l.current.Store(&next)
}

// Stats may be called while agents use the guide.
func (l *learner) Stats() Stats {
	l.recording.Lock()
	defer l.recording.Unlock()
	now := l.current.Load()
	return Stats{Weights: len(now.weights), Samples: l.samples, Steps: now.steps, Loss: now.loss, Malformed: l.malformed.Load()}
}
