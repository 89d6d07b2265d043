package pivot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/facetwork/facetwork/hopper/rational"
	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/parallel"
)

var (
	// ErrUnbounded is returned for inequalities with an infinite edge.
	ErrUnbounded = errors.New("not a polytope: the inequalities leave it unbounded")
	// ErrTooClose is returned when the distance is below Options.AtLeast.
	ErrTooClose = errors.New("the vertices are closer than was asked")
	// ErrTooLarge is returned for a polytope past MaxRows or Options.MaxVertices.
	ErrTooLarge = errors.New("the polytope is too large to walk")
)

const (
	// MaxRows bounds the inequalities.
	MaxRows = 1024
	// DefaultMaxVertices keeps a walk in dimension 20 within a few GiB.
	DefaultMaxVertices = 250_000
)

// Options adjusts a walk. Nil and the zero value mean the defaults.
type Options struct {
	// AtLeast ends the walk with ErrTooClose once it finds a shorter path.
	AtLeast int
	// MaxVertices ends the walk with ErrTooLarge once it finds more vertices.
	MaxVertices int
	// Workers defaults to one for each processor. It does not affect the result.
	Workers int
	// Progress, if not nil, is told the vertices visited; the total is 0.
	Progress func(done, total int64)
}

// Result describes the graph of a polytope. All of it is exact.
type Result struct {
	Dim, Vertices, Edges int
	// Facets counts the rows that are neither redundant nor repeats.
	Facets int
	// Simple reports that each vertex is on Dim edges.
	Simple bool
	// Distance is the number of edges on a shortest path between the two vertices.
	Distance int
	// Path gives the rows that are tight at each vertex of one such path.
	Path [][]int
	// OnRow counts, for each row, the vertices at which it is tight.
	OnRow []int
}

// BreaksHirsch reports whether the distance exceeds facets minus dimension.
func (r *Result) BreaksHirsch() bool { return r.Distance > r.Facets-r.Dim }

// Across is Walk from the vertex of the first d rows to that of the last d, in
// dimension d.
func Across(ctx context.Context, rows []rational.Inequality, opts *Options) (*Result, error) {
	if err := rational.CheckInequalities(rows); err != nil {
		return nil, err
	}
	dim := len(rows[0].Normal)
	if len(rows) <= dim {
		return nil, ErrUnbounded
	}
	from, to := make([]int, dim), make([]int, dim)
	for j := range dim {
		from[j], to[j] = j, len(rows)-dim+j
	}
	return Walk(ctx, rows, from, to, opts)
}

// Walk visits every vertex of a full-dimensional polytope, breadth first, and
// gives the distance between two. Each is named by indices of rows that are
// tight at it and at no other point.
func Walk(ctx context.Context, rows []rational.Inequality, from, to []int, opts *Options) (*Result, error) {
	matrix, err := matrixOf(rows)
	if err != nil {
		return nil, err
	}
	start, errStart := dictionaryAt(matrix, from, "start")
	goal, errGoal := dictionaryAt(matrix, to, "goal")
	if err := cmp.Or(errStart, errGoal); err != nil {
		return nil, err
	}
	w := walker{Options: *cmp.Or(opts, new(Options)), goal: goal.tight().Key(), seen: map[string]*vertex{}}
	if w.MaxVertices <= 0 {
		w.MaxVertices = DefaultMaxVertices
	}
	w.Dim, w.Simple = matrix.Cols()-1, true
	if err := w.explore(ctx, start); err != nil {
		return nil, err
	}
	return w.summary(len(rows))
}

func matrixOf(rows []rational.Inequality) (exact.Matrix, error) {
	if err := rational.CheckInequalities(rows); err != nil {
		return nil, err
	}
	if len(rows) > MaxRows {
		return nil, fmt.Errorf("%w: it has more than %d inequalities", ErrTooLarge, MaxRows)
	}
	m := make(exact.Matrix, len(rows))
	for i, row := range rows {
		m[i] = exact.FromBigs(append(slices.Clip(row.Normal), row.Offset))
		m[i].MakePrimitive()
	}
	return m, nil
}

type vertex struct {
	tight  bitset.Set
	parent *vertex
}

// visit is a vertex yet to be expanded. It holds its parent's dictionary, so
// only those with a child in the queue stay in memory.
type visit struct {
	*vertex
	depth      int
	dictionary *dictionary
	neighbours []bitset.Set
}

type walker struct {
	Options
	Result
	goal  string
	seen  map[string]*vertex
	queue []visit
}

// batchSize is enough to keep workers busy, and bounds the dictionaries in flight.
const batchSize = 256

func (w *walker) explore(ctx context.Context, start *dictionary) error {
	meter := parallel.Meter{Report: w.Progress}
	err := w.discover(visit{dictionary: start, depth: -1}, start.tight())
	for err == nil && len(w.queue) > 0 {
		batch := slices.Clone(w.queue[:min(len(w.queue), batchSize)])
		clear(w.queue[:len(batch)])
		w.queue = w.queue[len(batch):]
		err = parallel.For(ctx, w.Workers, len(batch), func(_, i int) (err error) {
			v := &batch[i]
			v.dictionary = v.dictionary.moveTo(v.tight)
			v.neighbours, err = v.dictionary.neighbours(ctx)
			return err
		})
		for _, v := range batch {
			w.Edges += len(v.neighbours)
			w.Simple = w.Simple && len(v.neighbours) == w.Dim
			for k := 0; k < len(v.neighbours) && err == nil; k++ {
				err = w.discover(v, v.neighbours[k])
			}
		}
		meter.Add(int64(len(batch)))
	}
	w.Edges /= 2
	return err
}

func (w *walker) discover(from visit, tight bitset.Set) error {
	key := tight.Key()
	if w.seen[key] != nil {
		return nil
	}
	if len(w.seen) == w.MaxVertices {
		return fmt.Errorf("%w: it has more than %d vertices", ErrTooLarge, w.MaxVertices)
	}
	v := visit{vertex: &vertex{slices.Clone(tight), from.vertex}, depth: from.depth + 1, dictionary: from.dictionary}
	w.seen[key], w.queue = v.vertex, append(w.queue, v)
	if key == w.goal {
		w.Distance = v.depth
		if v.depth < w.AtLeast {
			return ErrTooClose
		}
	}
	return nil
}

func (w *walker) summary(rows int) (*Result, error) {
	r := w.Result
	r.Vertices, r.OnRow = len(w.seen), make([]int, rows)
	for v := w.seen[w.goal]; v != nil; v = v.parent {
		r.Path = append(r.Path, v.tight.Elements())
	}
	slices.Reverse(r.Path)

	implied := make([]bitset.Set, rows) // the rows that are tight wherever this one is
	for _, v := range w.seen {
		for i := range v.tight.All() {
			r.OnRow[i]++
			if implied[i] == nil {
				implied[i] = slices.Clone(v.tight)
			}
			implied[i].Intersect(implied[i], v.tight)
		}
	}
	if i := slices.Index(r.OnRow, r.Vertices); i >= 0 {
		return nil, fmt.Errorf("inequality %d is an equation on the whole polytope", i+1)
	}
	// A facet is a face that no other row's face properly contains.
	for i, set := range implied {
		if set != nil && !slices.ContainsFunc(set.Elements(), func(j int) bool { return j < i || r.OnRow[j] > r.OnRow[i] }) {
			r.Facets++
		}
	}
	return &r, nil
}
