package estimate

import (
	"context"
	"sync"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/triangulate"
)

// Cache remembers counts of faces by their normal form, in bounded memory. The
// zero value is ready, and is safe for concurrent use.
type Cache struct {
	mu    sync.Mutex
	faces map[faceKey]faceCount
}

const maxCached = 1 << 19

type faceKey struct {
	form   normalform.Form
	effort float64
	// skeleton is the largest dimension of the faces whose points are used.
	skeleton int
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

func (o Options) countFace(ctx context.Context, form normalform.Form, skeleton int) (faceCount, error) {
	c, key := o.Cache, faceKey{form, o.Effort, skeleton}
	c.mu.Lock()
	count, ok := c.faces[key]
	c.mu.Unlock()
	if ok {
		return count, nil
	}
	count, err := o.countNewFace(ctx, form, skeleton)
	if err != nil {
		return count, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.faces == nil || len(c.faces) == maxCached {
		c.faces = map[faceKey]faceCount{}
	}
	c.faces[key] = count
	return count, nil
}

func (o Options) countNewFace(ctx context.Context, form normalform.Form, skeleton int) (count faceCount, err error) {
	p, err := form.Polytope()
	if err != nil {
		return count, err
	}
	c, err := triangulate.Skeleton(ctx, p, skeleton)
	if err != nil {
		return count, err
	}
	fine, err := triangulate.Count(ctx, c, o.search(false, false, facetBudget))
	if err == nil {
		count = atMost(exact.FromBig(fine), true)
	} else if triangulate.OutOfReach(err) {
		count, err = uncounted(ctx, p, skeleton, len(c.Points()))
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
	byBoundary := map[uint64]int64{}
	for t, err := range triangulate.All(ctx, c, o.search(true, false, 4*regularFaceBudget)) {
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
