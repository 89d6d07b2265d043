package flipwalk

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/lp"
	"github.com/facetwork/facetwork/lattice"
)

// Problem is a complex of polytopes to triangulate.
type Problem struct {
	// Vectors have at most [MaxRank] coordinates. Those of a cell span the space
	// and lie on one hyperplane.
	Vectors exact.Matrix
	// Cells are increasing lists of the vectors, and meet face to face.
	Cells [][]int
	// Regular keeps to triangulations that one set of heights induces on all cells.
	Regular bool
}

// FlipCost returns about how many steps that change nothing cost as much as a flip.
// The linear program takes more pivots, and longer ones, the more points there are.
func (p Problem) FlipCost() float64 {
	const bare = 60
	if p.Regular {
		n := float64(len(p.Vectors))
		return bare + 3*n + n*n/10
	}
	return bare
}

// Walk is a random walk among the fine triangulations of a [Problem]. It is not
// for concurrent use.
type Walk struct {
	complex
	cells  [][]int
	system *lp.System // nil if regularity is not asked for
	bySlot []*circuit
	random rand.PCG
	sweep  int64

	heights []float64
	// energy is measured from that of the start.
	energy float64
	// gkz is the GKZ vector, less that of the start.
	gkz []float64
	// Flips counts the flips made since the start, even if then taken back.
	Flips int64
	// Progress, if not nil, is told of steps as they are taken.
	Progress func(steps int64)

	removed []int
	added   []*circuit
	rows    []*lp.Row
}

// New returns a walk, which needs a [Walk.Start].
func New(p Problem) *Walk {
	w := &Walk{cells: p.Cells, gkz: make([]float64, len(p.Vectors))}
	w.circuits, w.sign = newCircuits(p.Vectors), make([]int8, len(p.Vectors))
	if p.Regular {
		w.system = lp.New(len(p.Vectors))
		w.system.Impatient = len(p.Vectors) > maxExactPoints
	}
	return w
}

// maxExactPoints is the most points for which a step waits for the linear program
// in integers when floating point fails. With more, the walk ends with [ErrTooSteep].
const maxExactPoints = 128

// ErrTooSteep ends a walk that has come to a triangulation whose heights differ
// by more orders of magnitude than the linear program can follow, about 25.
var ErrTooSteep = fmt.Errorf("%w: the walk needs heights with too many digits", lattice.ErrTooLarge)

// Start puts the walk at the fine triangulation that some heights induce.
func (w *Walk) Start(ctx context.Context, simplices [][]int, heights []float64, random *rand.Rand) error {
	w.reset(simplices, w.cells)
	w.random.Seed(random.Uint64(), random.Uint64())
	w.heights, w.energy, w.Flips = heights, 0, 0
	w.sweep = int64(max(len(w.live)*w.rank/2, 1))
	clear(w.gkz)
	if w.system == nil {
		w.changed = w.changed[:0]
		return nil
	}
	w.system.Reset()
	for _, z := range w.bySlot {
		if z != nil {
			z.slot = -1
		}
	}
	w.bySlot = w.bySlot[:0]
	regular, err := w.exchange(ctx, nil)
	if err == nil && !regular {
		err = errors.New("the start of a walk is not regular")
	}
	return err
}

// Sweep returns the number of steps in which each flip is proposed about once.
func (w *Walk) Sweep() int64 { return w.sweep }

// Simplices returns the present triangulation.
func (w *Walk) Simplices() [][]int {
	simplices := make([][]int, len(w.live))
	for i, s := range w.live {
		simplices[i] = make([]int, w.rank)
		for j := range simplices[i] {
			simplices[i][j] = int(s.vertices[j])
		}
	}
	return simplices
}

// GKZ returns the GKZ vector less that of the start. The next step changes it.
func (w *Walk) GKZ() []float64 { return w.gkz }

func (w *Walk) uniform() float64 { return float64(w.random.Uint64()>>11) / (1 << 53) }

// below returns a uniform number below n.
func (w *Walk) below(n int) int {
	high, _ := bits.Mul64(w.random.Uint64(), uint64(n))
	return int(high)
}

// step proposes the flip at a uniform ridge of a uniform simplex. Going on with one
// in as many proposals as the circuit has walls gives every flip the same chance,
// which is inverse to the number of simplices.
func (w *Walk) step(ctx context.Context, beta float64) error {
	s := w.live[w.below(len(w.live))]
	z := s.walls[w.below(w.rank)]
	// A flip with one negative point would take that point out of use.
	if z == nil || z.negatives < 2 || z.walls > 1 && w.below(int(z.walls)) > 0 {
		return nil
	}
	if !w.findStar(z, s) {
		return nil
	}
	multiple := w.multiple(z)
	rise := multiple * z.dot(w.heights)
	before := len(w.live)
	after := before - len(w.star) + len(w.star)/int(z.size-z.negatives)*int(z.negatives)
	if w.uniform()*float64(after) >= float64(before)*math.Exp(-beta*rise) {
		return nil
	}
	w.flip(z)
	w.Flips++
	regular, err := w.stillRegular(ctx, z)
	if regular {
		w.energy += rise
		for i, v := range z.points[:z.size] {
			w.gkz[v] += multiple * z.coef[i]
		}
	} else {
		w.flip(z.opposite)
	}
	w.changed = w.changed[:0]
	w.prune()
	return err
}

// stillRegular decides the triangulation that a flip has just made.
func (w *Walk) stillRegular(ctx context.Context, flipped *circuit) (bool, error) {
	if w.system == nil {
		return true, nil
	}
	absent := func(z *circuit) bool { return z.walls == 0 }
	if len(flipped.conflict) > 0 && !slices.ContainsFunc(flipped.conflict, absent) {
		return false, nil
	}
	return w.exchange(ctx, flipped)
}

// exchange brings the linear program up to date with the walls, if it stays
// feasible. If not, it records the reason in the flipped circuit.
func (w *Walk) exchange(ctx context.Context, flipped *circuit) (bool, error) {
	w.removed, w.added, w.rows = w.removed[:0], w.added[:0], w.rows[:0]
	const pending = -2
	for _, z := range w.changed {
		switch {
		case z.walls > 0 && z.slot == -1:
			z.slot = pending
			w.added, w.rows = append(w.added, z), append(w.rows, z.row)
		case z.walls == 0 && z.slot >= 0 && !slices.Contains(w.removed, int(z.slot)):
			w.removed = append(w.removed, int(z.slot))
		}
	}
	w.changed = w.changed[:0]
	slots, regular, err := w.system.Exchange(ctx, w.removed, w.rows)
	for i, slot := range slots {
		for slot >= len(w.bySlot) {
			w.bySlot = append(w.bySlot, nil)
		}
		w.bySlot[slot], w.added[i].slot = w.added[i], int32(slot)
	}
	if !regular && err == nil && flipped != nil {
		flipped.conflict = flipped.conflict[:0]
		for _, slot := range w.system.Conflict() {
			flipped.conflict = append(flipped.conflict, w.bySlot[slot])
		}
	}
	vacated := w.removed
	if !regular {
		vacated = slots
	}
	for _, slot := range vacated {
		w.bySlot[slot].slot, w.bySlot[slot] = -1, nil
	}
	if errors.Is(err, lp.ErrUndecided) {
		err = ErrTooSteep
	}
	return regular, err
}

// Run takes steps while β goes evenly from one value to another, and returns the
// mean energy. Each step sees the energy before it and the β after the change,
// so the mean times the change is the logarithm of an importance weight.
func (w *Walk) Run(ctx context.Context, steps int64, from, to float64) (float64, error) {
	sum, slope := 0.0, (to-from)/float64(steps)
	for done := int64(0); done < steps; {
		if ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
		batch := min(steps-done, 1024)
		for range batch {
			sum += w.energy
			done++
			if err := w.step(ctx, from+slope*float64(done)); err != nil {
				return 0, err
			}
		}
		if w.Progress != nil {
			w.Progress(batch)
		}
	}
	return sum / float64(steps), nil
}
