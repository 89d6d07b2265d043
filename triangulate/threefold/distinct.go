package threefold

import (
	"context"
	"maps"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/triangulate/threefold/internal/wall"
)

// Collection tells threefolds apart by invariants that depend on no basis. The
// zero Collection is empty. It is not safe for concurrent use.
//
// The invariants are the Hodge numbers, the order of the fundamental group, and
// the greatest common divisors of the intersection numbers and of c2. Up to
// h11 = 12 they are also the elementary divisors of maps made from those forms,
// and how often D^3, c2 D and the Hessian take each residue modulo prime powers.
type Collection struct {
	members []member
}

type member struct {
	label
	favourable bool
	// kappa and c2 are in a basis, and nil past wall.MaxRank.
	kappa []Intersection
	c2    []int64
}

// label holds the invariants found so far.
type label struct {
	h11, h21, fundamentalGroup int
	kappaContent, c2Content    int64
	digest                     uint64
}

// Add adds a threefold. Its errors are those of [Threefold.BasisIntersections].
func (c *Collection) Add(x *Threefold) error {
	kappa, err := x.BasisIntersections()
	if err != nil {
		return err
	}
	f := x.family
	m := member{kappa: kappa, c2: x.BasisC2(), favourable: f.hodge.Favourable}
	m.label = label{h11: f.hodge.H11, h21: f.hodge.H21, fundamentalGroup: f.index}
	for _, number := range m.kappa {
		m.kappaContent = exact.SmallGCD(m.kappaContent, number.Value)
	}
	for _, value := range m.c2 {
		m.c2Content = exact.SmallGCD(m.c2Content, value)
	}
	if m.h11 > wall.MaxRank {
		m.kappa, m.c2 = nil, nil
	}
	c.members = append(c.members, m)
	return nil
}

func (m *member) wallData() *wall.Data {
	n := m.h11
	kappa := make([]int64, n*n*n)
	for _, number := range m.kappa {
		number.orderings(func(i, j, k int) { kappa[(i*n+j)*n+k] = number.Value })
	}
	return wall.New(kappa, m.c2)
}

// Distinct holds proven lower bounds on how many of the threefolds with one h11
// are not diffeomorphic.
type Distinct struct {
	H11 int
	// Threefolds is how many were added.
	Threefolds int
	// All bounds all of them, SimplyConnected those that are so, and Favourable
	// the simply connected ones of favourable polytopes.
	All, SimplyConnected, Favourable int
}

// Options are those of [Collection.Distinct]. Nil and the zero value are the defaults.
type Options struct {
	// Workers is the number of goroutines; 0 is one for each processor. No
	// result depends on it.
	Workers int
	// Progress, if not nil, is told how many invariants have been computed, with
	// a total of 0 for unknown. Calls do not overlap.
	Progress func(done, total int64)
}

// Distinct returns the bounds for each h11 that occurs, in increasing order. If ctx
// ends, its cause comes with the weaker bounds from the invariants so far.
func (c *Collection) Distinct(ctx context.Context, opts *Options) ([]Distinct, error) {
	if opts == nil {
		opts = &Options{}
	}
	byH11 := map[int][]member{}
	for _, m := range c.members {
		byH11[m.h11] = append(byH11[m.h11], m)
	}
	meter := &parallel.Meter{Report: opts.Progress}
	var bounds []Distinct
	var err error
	for _, h11 := range slices.Sorted(maps.Keys(byH11)) {
		if h11 <= wall.MaxRank && err == nil {
			err = refine(ctx, byH11[h11], opts.Workers, meter)
		}
		bounds = append(bounds, countLabels(byH11[h11]))
	}
	return bounds, err
}

// refine adds one invariant after another to the labels that are still shared.
func refine(ctx context.Context, members []member, workers int, meter *parallel.Meter) error {
	for _, invariant := range wall.Invariants(members[0].h11) {
		shares := map[label]int{}
		for _, m := range members {
			shares[m.label]++
		}
		digests := make([]uint64, len(members))
		err := parallel.For(ctx, workers, len(members), func(_, i int) error {
			if m := &members[i]; shares[m.label] > 1 {
				digests[i] = invariant(m.wallData())
				meter.Add(1)
			}
			return nil
		})
		if err != nil {
			return err // an invariant that only some members have would tell equal ones apart
		}
		for i, digest := range digests {
			members[i].digest = wall.Digest(members[i].digest, digest)
		}
	}
	return nil
}

func countLabels(members []member) Distinct {
	favourable := map[label]bool{}
	for _, m := range members {
		favourable[m.label] = favourable[m.label] || m.favourable
	}
	d := Distinct{H11: members[0].h11, Threefolds: len(members), All: len(favourable)}
	for l, isFavourable := range favourable {
		if l.fundamentalGroup == 1 {
			d.SimplyConnected++
			if isFavourable {
				d.Favourable++
			}
		}
	}
	return d
}
