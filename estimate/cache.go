package estimate

import (
	"context"
	"encoding/binary"
	"reflect"
	"sync"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/triangulate"
)

// Cache remembers counts of faces by their normal form, in bounded memory. The
// zero value is ready, and is safe for concurrent use.
type Cache struct {
	counts memo[faceKey, faceCount]
	// forms has the normal forms of faces by their coordinates.
	forms memo[string, normalform.Form]
}

type faceKey struct {
	form    normalform.Form
	effort  float64
	budget  int64
	backend reflect.Type
	// skeleton is the largest dimension of the faces whose points are used.
	skeleton int
}

// memo remembers the values of a function, and forgets them all when it is full.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]V
}

const maxRemembered = 1 << 19

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	value, known := m.values[key]
	m.mu.Unlock()
	if known {
		return value, nil
	}
	value, err := compute()
	if err != nil {
		return value, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil || len(m.values) == maxRemembered {
		m.values = map[K]V{}
	}
	m.values[key] = value
	return value, nil
}

// formOf returns the affine normal form of the hull of some points. The Hermite form of
// their differences fixes it and is far cheaper, so it is looked up by that.
func (c *Cache) formOf(points []lattice.Point) (normalform.Form, error) {
	compute := func() (normalform.Form, error) {
		p, err := lattice.NewPolytope(points)
		if err != nil {
			return normalform.Form{}, err
		}
		return normalform.Affine(p)
	}
	const shortBits = 30
	n, d := len(points), len(points[0])
	differences := make([]int64, d*n)
	for i, x := range points {
		if !exact.Within(x, shortBits) {
			return compute()
		}
		for j := range x {
			differences[j*n+i] = x[j] - points[0][j]
		}
	}
	rank, fits := exact.SmallHermite(differences, d, n)
	if !fits {
		return compute()
	}
	key := binary.AppendVarint(nil, int64(n))
	for _, entry := range differences[:rank*n] {
		key = binary.AppendVarint(key, entry)
	}
	return c.forms.get(string(key), compute)
}

// faceCount bounds the fine regular triangulations of a face.
type faceCount struct {
	lower, upper exact.Int
	// counted is set when upper is the number of all its fine triangulations.
	counted bool
	// pairs is at least the number of ordered pairs of them that agree on the
	// face's boundary.
	pairs exact.Int
}

func onlyOne() faceCount { return atMost(exact.New(1), true) }

func atMost(upper exact.Int, counted bool) faceCount {
	return faceCount{lower: exact.New(1), upper: upper, counted: counted, pairs: upper.Mul(upper)}
}

func uncounted(ctx context.Context, p *lattice.Polytope, skeleton, points int) (faceCount, error) {
	upper, err := uncountedBound(ctx, p, skeleton, points)
	return atMost(upper, false), err
}

func (o Options) countFace(ctx context.Context, key faceKey) (count faceCount, err error) {
	p, err := key.form.Polytope()
	if err != nil {
		return count, err
	}
	c, err := triangulate.Skeleton(ctx, p, key.skeleton)
	if err != nil {
		return count, err
	}
	fine, err := o.count(ctx, c, o.search(false, false, key.budget))
	if err == nil {
		count = atMost(exact.FromBig(fine), true)
	} else if triangulate.OutOfReach(err) {
		count, err = uncounted(ctx, p, key.skeleton, len(c.Points()))
	}
	if err != nil {
		return count, err
	}

	if count.upper.Cmp(exact.New(o.scaled(regularFaceBudget))) <= 0 {
		regular, pairs, err := o.listRegular(ctx, c)
		if err == nil {
			count.lower, count.pairs = regular, pairs
		}
		if !triangulate.OutOfReach(err) {
			return count, err
		}
	}
	polygons, err := c.Faces(ctx, 2)
	if err != nil {
		return count, err
	}
	solids, err := c.Faces(ctx, 3)
	if err != nil {
		return count, err
	}
	count.lower, err = lineBound(ctx, p, c.Points(), polygons, solids)
	return count, err
}

// listRegular counts the fine regular triangulations of a face, and bounds their
// ordered pairs that agree on its boundary.
func (o Options) listRegular(ctx context.Context, c *triangulate.Configuration) (regular, pairs exact.Int, err error) {
	byBoundary, search := map[uint64]int64{}, o.search(true, false, 4*regularFaceBudget)
	if err := o.affordable(ctx, c, search); err != nil {
		return regular, pairs, err
	}
	for t, err := range o.Backend.All(ctx, c, search) {
		if err != nil {
			return regular, pairs, err
		}
		byBoundary[boundaryHash(t)]++
	}
	for _, n := range byBoundary {
		regular, pairs = regular.Add(exact.New(n)), pairs.Add(exact.New(n).Mul(exact.New(n)))
	}
	return regular, pairs, nil
}
