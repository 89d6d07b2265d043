package brain

import (
	"math"
	"slices"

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

// Stats say what a brain has seen and done.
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
	model   model
	sizes   storedSizes
	weights []float64
	samples [classes]uint64
	steps   int
	loss    float64
}

type workspace struct {
	tape
	scene scene
}

// Weigh sets weights[i] to the estimated chance that a region bounded by q.Planes[i]
// improves the polytope, but to no less than [Training.Floor] allows. A malformed
// question gets equal weights and is counted in [Stats].
func (b *Brain) Weigh(q *hopper.Question, weights []float64) {
	if !wellFormed(q, b.dim) || len(weights) < len(q.Planes) {
		b.malformed.Add(1)
		kernel.Fill(weights, 1)
		return
	}
	now, w := b.current.Load(), b.workspaces.Get().(*workspace)
	defer b.workspaces.Put(w)
	// Training sees the outcomes equally often, and Bayes' rule restores their rates.
	var rate [classes]float64
	for c, n := range now.samples {
		rate[c] = float64(n) + 1
	}
	floor := max(b.training.Floor*rate[hopper.Improved]/(rate[0]+rate[1]+rate[2]), math.SmallestNonzeroFloat64)

	w.start(now.weights, nil)
	w.scene.set(&w.tape, q)
	now.model.encode(&w.tape, &w.scene)
	for from, used := 0, w.mark(); from < len(q.Planes); from += now.model.chunk() {
		p := now.model.logits(&w.tape, &w.scene, from, min(from+now.model.chunk(), len(q.Planes)))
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
func (b *Brain) Learn(q *hopper.Question, outcome hopper.Outcome) {
	if outcome < 0 || outcome >= classes || !wellFormed(q, b.dim) {
		b.malformed.Add(1)
		return
	}
	// A region may be refused before any plane is chosen, which says nothing of planes.
	if len(q.Planes) > 0 && b.remember(q, outcome) {
		defer b.stepping.Unlock()
		b.step()
	}
}

// remember stores a sample. If a step is due, it takes b.stepping, draws the batch
// and returns true.
func (b *Brain) remember(q *hopper.Question, outcome hopper.Outcome) bool {
	b.recording.Lock()
	defer b.recording.Unlock()
	b.samples[outcome] = min(b.samples[outcome]+1, maxCount)
	if b.training.Every == 0 {
		return false
	}
	b.replay.add(q, outcome)
	b.pending = min(b.pending+1, b.training.Every)
	if b.pending < b.training.Every || !b.replay.holds(b.training.Batch) || !b.stepping.TryLock() {
		return false
	}
	b.pending = 0
	b.replay.draw(b.batch, &b.question)
	return true
}

// forward returns the losses of one sample. Propagating b.work then adds their gradient to b.gradient.
func (b *Brain) forward(weights []float64, q *hopper.Question, outcome hopper.Outcome) (main, side float64) {
	t, s, model := &b.work.tape, &b.work.scene, b.current.Load().model
	t.start(weights, b.gradient)
	s.set(t, q)
	model.encode(t, s)
	main = t.crossEntropy(model.logits(t, s, 0, len(q.Planes)), int(outcome))
	return main, model.sideLoss(t, s)
}

// maxGradient is the length to which a batch's gradient is cut.
const maxGradient = 1

// step trains on b.batch and publishes the result.
func (b *Brain) step() {
	next, loss, share := *b.current.Load(), 0., 1/float64(len(b.batch))
	clear(b.gradient)
	for i := range b.batch {
		b.batch[i].view(&b.question)
		main, _ := b.forward(next.weights, &b.question, b.batch[i].outcome)
		b.work.propagate()
		loss += share * main
	}
	length := math.Sqrt(kernel.Dot(b.gradient, b.gradient))
	if !(length <= math.MaxFloat64) {
		return
	}
	kernel.Scale(b.gradient, min(share, maxGradient/length), b.gradient)
	next.weights = slices.Clone(next.weights)
	b.adam.Step(next.weights, b.gradient, b.training.Rate)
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
	b.recording.Lock()
	next.samples = b.samples
	b.recording.Unlock()
	b.current.Store(&next)
}

// Stats may be called while agents use the brain.
func (b *Brain) Stats() Stats {
	b.recording.Lock()
	defer b.recording.Unlock()
	now := b.current.Load()
	return Stats{Weights: len(now.weights), Samples: b.samples, Steps: now.steps, Loss: now.loss, Malformed: b.malformed.Load()}
}
