package baseline

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/internal/parallel"
)

// CART grows one regression tree, each split being the one that most reduces the
// squared error (Breiman, Friedman, Olshen and Stone, 1984). It is not pruned.
func CART(ctx context.Context, d *eql.Data, opts *Options) (eql.Predictor, error) {
	o, err := prepare(ctx, d, opts)
	if err != nil {
		return nil, err
	}
	g := grower{columns: transpose(d.X), y: d.Y, minLeaf: o.MinLeaf}
	t, err := g.grow(ctx, g.bestCut)
	if err != nil {
		return nil, err
	}
	return &forest{len(g.columns), []tree{t}}, nil
}

// ExtraTrees averages extremely randomised trees (Geurts, Ernst and Wehenkel,
// 2006). Each sees all rows, and at each split keeps the best of one random cut
// in every input.
func ExtraTrees(ctx context.Context, d *eql.Data, opts *Options) (eql.Predictor, error) {
	o, err := prepare(ctx, d, opts)
	if err != nil {
		return nil, err
	}
	columns := transpose(d.X)
	f := &forest{len(columns), make([]tree, o.Trees)}
	meter := parallel.Meter{Report: o.Progress, Total: int64(o.Trees)}
	err = parallel.For(ctx, o.Workers, o.Trees, func(_, i int) (err error) {
		defer meter.Add(1)
		g := grower{columns: columns, y: d.Y, minLeaf: o.MinLeaf, rng: rand.New(rand.NewPCG(o.Seed, uint64(i)))}
		f.trees[i], err = g.grow(ctx, g.randomCut)
		return err
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

func transpose(rows [][]float64) [][]float64 {
	columns := make([][]float64, len(rows[0]))
	for j := range columns {
		columns[j] = make([]float64, len(rows))
		for i, x := range rows {
			columns[j][i] = x[j]
		}
	}
	return columns
}

// tree has its root first. A branch sends x to left if x[input] <= value, and to
// left+1 otherwise; a leaf has left 0 and predicts value.
type tree []treeNode

type treeNode struct {
	value       float64
	input, left int
}

type forest struct {
	inputs int
	trees  []tree
}

func (f *forest) Predict(x []float64) float64 {
	if unusable(x, f.inputs) {
		return math.NaN()
	}
	sum := 0.0
	for _, t := range f.trees {
		n := &t[0]
		for n.left != 0 {
			if x[n.input] <= n.value {
				n = &t[n.left]
			} else {
				n = &t[n.left+1]
			}
		}
		sum += n.value
	}
	return sum / float64(len(f.trees))
}

type grower struct {
	columns [][]float64
	y       []float64
	minLeaf int
	rng     *rand.Rand
}

// cutter proposes a threshold in one input for rows whose targets have the given
// mean. It returns the squared error saved, which is negative if there is no cut.
type cutter func(x []float64, rows []int, mean float64) (threshold, gain float64)

// gain is the squared error saved by cutting off k of n rows whose deviations
// from the mean add up to sum.
func (g *grower) gain(sum float64, k, n int) float64 {
	if min(k, n-k) < g.minLeaf {
		return -1
	}
	return sum * sum * float64(n) / (float64(k) * float64(n-k))
}

func (g *grower) grow(ctx context.Context, cut cutter) (tree, error) {
	all := make([]int, len(g.y))
	for i := range all {
		all[i] = i
	}
	t, pending := tree{{}}, [][]int{all} // pending[i] is the rows of node i
	for at := 0; at < len(t); at++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rows, mean, pure := pending[at], 0.0, true
		for _, i := range rows {
			mean += g.y[i]
			pure = pure && g.y[i] == g.y[rows[0]]
		}
		mean /= float64(len(rows))
		t[at].value = mean
		if pure {
			continue
		}
		most := -1.0
		for j, x := range g.columns {
			if threshold, gain := cut(x, rows, mean); gain > most {
				most, t[at] = gain, treeNode{threshold, j, len(t)}
			}
		}
		if most < 0 {
			continue
		}
		k := 0
		for r, i := range rows {
			if g.columns[t[at].input][i] <= t[at].value {
				rows[r], rows[k] = rows[k], i
				k++
			}
		}
		t, pending = append(t, treeNode{}, treeNode{}), append(pending, rows[:k], rows[k:])
	}
	return t, nil
}

// between returns the point a share of the way from lo to hi, but below hi even
// where the two are adjacent floats.
func between(lo, hi, share float64) float64 {
	if v := lo + share*(hi-lo); v < hi {
		return v
	}
	return lo
}

func (g *grower) bestCut(x []float64, rows []int, mean float64) (threshold, gain float64) {
	slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(x[a], x[b]) })
	gain, sum := -1, 0.0
	for k := 1; k < len(rows); k++ {
		sum += g.y[rows[k-1]] - mean
		if lo, hi := x[rows[k-1]], x[rows[k]]; lo < hi {
			if v := g.gain(sum, k, len(rows)); v > gain {
				threshold, gain = between(lo, hi, 0.5), v
			}
		}
	}
	return threshold, gain
}

func (g *grower) randomCut(x []float64, rows []int, mean float64) (threshold, gain float64) {
	lo, hi := x[rows[0]], x[rows[0]]
	for _, i := range rows {
		if v := x[i]; v < lo {
			lo = v
		} else if v > hi {
			hi = v
		}
	}
	if lo == hi {
		return 0, -1
	}
	threshold = between(lo, hi, g.rng.Float64())
	sum, k := 0.0, 0
	for _, i := range rows {
		if x[i] <= threshold {
			sum, k = sum+g.y[i]-mean, k+1
		}
	}
	return threshold, g.gain(sum, k, len(rows))
}
