package eql

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/facetwork/facetwork/internal/kernel"
	"github.com/facetwork/facetwork/internal/parallel"
)

// drawLayers returns a random architecture: one to three layers, each with
// polynomial units and the same random choice among functions. Small mixed
// networks find a law far more often than one with every unit, which has too many
// ways to imitate it. The functions of the best formula so far are favoured.
func drawLayers(rng *rand.Rand, functions, favoured []*Unit) []Layer {
	units := []Group{{Identity, 3}, {Square, 2}, {Product, 3}}
	for _, u := range functions {
		chance := 0.3
		if slices.Contains([]*Unit{Tanh, Arcsin, Arctan}, u) {
			chance = 0.08 // These imitate a line too well.
		}
		if slices.Contains(favoured, u) || u == Sin && slices.Contains(favoured, Cos) {
			chance = 0.7
		}
		if rng.Float64() < chance {
			units = append(units, Group{u, 2})
		}
	}
	layers := make([]Layer, []int{1, 2, 2, 2, 2, 3}[rng.IntN(6)])
	for i := range layers {
		layers[i].Units = slices.Clone(units)
		for j, g := range units {
			if i == 0 && (g.Unit == Sin || g.Unit == Cos) {
				layers[i].Units[j].Count = 8
			}
		}
	}
	return layers
}

// spreadFrequencies points most first-layer sines along single inputs, at random
// frequencies. Gradient descent finds a frequency only from nearby.
func (n *Network) spreadFrequencies(rng *rand.Rand) {
	l := &n.layers[0]
	for _, u := range l.nodes {
		if (u.unit == Sin || u.unit == Cos) && rng.IntN(4) > 0 {
			row := l.row(n.w, u.first)
			clear(row)
			row[rng.IntN(l.in)] = 1 + 2.5*rng.ExpFloat64()
			row[l.in] = 2 * math.Pi * rng.Float64()
		}
	}
}

// propose trains one sparse network on target, which is scaled. It returns nil if
// the network diverges.
func propose(ctx context.Context, src *rand.PCG, layers []Layer, target *samples) *Network {
	const mostWeights = 150
	rng := rand.New(src)
	settings := Settings{Steps: 2500, Batch: 32, Rate: 0.01, Prune: 0.003}
	how := recipe{Settings: settings, method: Adam{Beta2: 0.99}, penalty: L1(math.Pow(10, -3.5+1.2*rng.Float64()))}
	net := newNetwork(len(target.x)/len(target.y), append(layers, Dense(1, Identity)))
	net.randomise(rng)
	net.spreadFrequencies(rng)
	t, err := newTrainer(net, target, how, src)
	if err != nil || t.run(ctx, new(parallel.Meter)) != nil {
		return nil
	}
	net = net.compact(0)
	var free []weight
	for i := range net.layers {
		for r := range net.layers[i].rows {
			for j := range net.layers[i].in + 1 {
				free = append(free, weight{i, r, j})
			}
		}
	}
	slices.SortStableFunc(free, func(a, b weight) int { return cmp.Compare(math.Abs(*net.at(b)), math.Abs(*net.at(a))) })
	for _, w := range free[min(mostWeights, len(free)):] {
		*net.at(w) = 0
	}
	rows := newBlocks(target, 512)
	if !finite(newSparsifier(net, free, rows).sparsify(30, max(0.03, 10/float64(rows.rows)))) {
		return nil
	}
	return net.compact(0)
}

// learn turns one network into formulas. It learns the target or, with onResidual,
// what the leader leaves unexplained.
func (r *refiner) learn(units []*Unit, leader entry, onResidual bool) {
	var favoured []*Unit
	for _, a := range leader.e.functions() {
		favoured = append(favoured, a.unit)
	}
	view, target, base := r.scaled, r.samples, expr(nil)
	if onResidual {
		view, target = r.unexplained(leader.e)
		base = leader.e
	}
	net := propose(r.ctx, rand.NewPCG(r.rng.Uint64(), 0), drawLayers(r.rng, units, favoured), target)
	if net == nil {
		return
	}
	e, ok := (&expander{maxTerms: 100}).expand(&Model{frame: view, net: net}, r.vars)
	if !ok {
		return
	}
	// A formula both longer and clearly worse than the leader is not worth more work.
	e = sum(base, e)
	mse := r.fitOn(e, r.some, freeCoefficients, 5, 0.01)
	if finite(mse) && (e.size() < leader.size || mse < 2*leader.mse+r.floor) {
		r.simplify(r.fit(r.tape.read(), freeCoefficients))
	}
}

// unexplained returns the errors of e, scaled, as the target of a network.
func (r *refiner) unexplained(e expr) (frame, *samples) {
	y := floats.SubTo(make([]float64, len(r.all.y)), r.all.y, r.tape.evaluate(e, r.all))
	view := frame{r.scaled.inputs, column{Scale: rms(y) + math.Sqrt(r.floor)}}
	kernel.Scale(y, 1/view.target.Scale, y)
	return view, &samples{x: r.samples.x[:len(y)*len(view.inputs)], y: y, targets: 1, weights: r.samples.weights}
}
