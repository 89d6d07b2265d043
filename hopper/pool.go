package hopper

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
)

// A Pool is the [Repository] in memory. The zero Pool is empty and ready.
//
// Under one fitness function, an entry's importance is 1/rank, fading linearly
// to nothing as its failures approach Patience; then it is retired. Take draws
// in proportion to importance. A full pool evicts the entry whose greatest
// importance under any fitness function is least.
//
// Entries that are Enough rank first, those with fewest vertices foremost. They get
// six times the patience, since few of the turns that shed a vertex succeed.
type Pool struct {
	// Size is the most entries held, besides given ones; 64 by default.
	Size int
	// Patience is the number of turns without improvement after which an entry
	// is retired; 16 by default.
	Patience int

	mu      sync.Mutex
	entries []Entry
	state   State
	known   map[findKey]bool
}

type findKey struct {
	verdict  Verdict
	vertices int
}

// Take implements [Repository].
func (p *Pool) Take(_ context.Context, fitness int, random *rand.Rand) (*Entry, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var taken *Entry
	total := 0.0
	for i, weight := range p.importance(fitness) {
		total += weight
		if random.Float64()*total < weight {
			entry := p.entries[i]
			taken = &entry
		}
	}
	return taken, nil
}

// patience returns the number of failures at which an entry is retired.
func (p *Pool) patience(e Entry) int {
	patience := cmp.Or(max(p.Patience, 0), 16)
	if e.Enough {
		return 6 * patience
	}
	return patience
}

func (p *Pool) importance(fitness int) []float64 {
	order := make([]int, 0, len(p.entries))
	for i, e := range p.entries {
		if fitness < len(e.Scores) {
			order = append(order, i)
		}
	}
	score := func(i int) float64 { return p.entries[i].Scores[fitness] }
	size := func(i int) int {
		if p.entries[i].Enough {
			return len(p.entries[i].Points)
		}
		return math.MaxInt
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(size(i), size(j)), cmp.Compare(score(j), score(i)))
	})
	weights := make([]float64, len(p.entries))
	for rank, i := range order {
		fading := 1 - float64(p.entries[i].Failures)/float64(p.patience(p.entries[i]))
		weights[i] = fading / float64(rank+1)
	}
	return weights
}

// Put implements [Repository].
func (p *Pool) Put(_ context.Context, report Report) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.state.add(report.Work)
	failures := 0
	at := slices.IndexFunc(p.entries, func(e Entry) bool { return e.ID == report.Parent })
	if at >= 0 && !p.entries[at].Given {
		p.entries[at].Failures++
		if !report.Improved {
			failures = p.entries[at].Failures
		}
		if report.Replaces || failures >= p.patience(p.entries[at]) {
			p.entries = slices.Delete(p.entries, at, at+1)
		}
	} else if at < 0 && report.Replaces && !report.Improved {
		return nil // another agent has moved this line on
	}
	if report.Child == nil || slices.ContainsFunc(p.entries, func(e Entry) bool { return e.ID == report.Child.ID }) {
		return nil
	}
	child := *report.Child
	child.Failures = 0
	if report.Replaces {
		child.Failures = failures
	}
	if child.Failures < p.patience(child) {
		p.entries = append(p.entries, child)
		p.evict(len(child.Scores))
	}
	return nil
}

func (p *Pool) evict(fitnesses int) {
	var free []int
	for i, e := range p.entries {
		if !e.Given {
			free = append(free, i)
		}
	}
	if len(free) <= cmp.Or(max(p.Size, 0), 64) {
		return
	}
	greatest := make([]float64, len(p.entries))
	for fitness := range fitnesses {
		for i, weight := range p.importance(fitness) {
			greatest[i] = max(greatest[i], weight)
		}
	}
	least := slices.MinFunc(free, func(i, j int) int { return cmp.Compare(greatest[i], greatest[j]) })
	p.entries = slices.Delete(p.entries, least, least+1)
}

// Record implements [Repository].
func (p *Pool) Record(_ context.Context, find Find) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.record(find)
	return nil
}

// Holds reports whether Record would pass over a find as one it has.
func (p *Pool) Holds(find Find) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.known[findKey{find.Verdict, len(find.Points)}]
}

func (p *Pool) record(find Find) {
	if p.known == nil {
		p.known = map[findKey]bool{}
	}
	if key := (findKey{find.Verdict, len(find.Points)}); !p.known[key] {
		p.known[key] = true
		p.state.Finds = append(p.state.Finds, find)
	}
}

// State implements [Repository].
func (p *Pool) State(context.Context) (State, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return State{p.state.Work, slices.Clip(p.state.Finds)}, nil
}

// Entries returns the polytopes held, for a checkpoint.
func (p *Pool) Entries() []Entry {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.entries)
}

// Restore replaces the contents of the pool with those of a checkpoint.
func (p *Pool) Restore(entries []Entry, state State) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.entries, p.state, p.known = slices.Clone(entries), State{Work: state.Work}, nil
	for _, find := range state.Finds {
		p.record(find)
	}
}
