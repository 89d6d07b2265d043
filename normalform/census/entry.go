package census

import (
	"context"
	"crypto/sha256"
	"fmt"
	"iter"

	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform"
)

// Entry is what one polytope adds to a census.
type Entry struct {
	// Record is the polytope as it was read. [Describe] leaves it empty.
	Record polyio.Record
	// Side is the side that the polytope, as given, was taken to be on.
	Side lattice.Side
	// Centre is the point that was moved to the origin to make the polytope
	// reflexive, or nil if it was reflexive as given.
	Centre lattice.Point
	// H11 is as in [lattice.Hodge].
	H11 int
	// ID tells the polytope from every other.
	ID ID
	// Facets lists the distinct facets of the N polytope. It is nil for a record
	// that [Options.Filter] drops, which has only its Record and adds nothing to a census.
	Facets []Multiplicity
}

// Dim returns the dimension of the polytope. The entry must have facets.
func (e Entry) Dim() int { return e.Facets[0].Form.Dim() + 1 }

// An ID is the start of the SHA-256 of the N polytope's linear normal form. So a
// polytope has one ID in all coordinates and from either side, and its mirror has
// another. Among the whole Kreuzer-Skarke list, two would share an ID with
// probability 1.4e-12.
type ID [12]byte

// Multiplicity says how many of one polytope's facets have an affine normal form.
type Multiplicity = normalform.Multiplicity

// Describe returns the entry of a polytope on the given side. It must be
// reflexive, at least after a translation.
func Describe(ctx context.Context, p *lattice.Polytope, side lattice.Side) (Entry, error) {
	e := Entry{Side: side}
	if !p.IsReflexive() {
		var err error
		if p, e.Centre, err = p.Centred(); err != nil {
			return e, err
		}
	}
	invariants, err := normalform.OfReflexive(ctx, p, side)
	sum := sha256.Sum256(append(make([]byte, 0, 256), invariants.Form.Key()...))
	e.H11, e.ID, e.Facets = invariants.H11, ID(sum[:]), invariants.Facets
	return e, err
}

// Options adjusts a census. Nil and the zero value mean the defaults.
type Options struct {
	// Workers is the number of goroutines; 0 means one for each processor.
	Workers int
	// Filter chooses the polytopes that count.
	Filter lattice.Filter
	// Progress, if not nil, is told the number of records read. The total is 0.
	Progress func(done, total int64)
	// Warn, if not nil, is told of the first few polytopes that had to be
	// translated. Each message starts with the file and line.
	Warn func(msg string)
	// Remote, if not nil, has the work done on other machines. Workers is then
	// the number of tasks under way. No result depends on it.
	Remote Remote
}

const maxWarnings = 5

// Scan yields in order the entry of each record, repeats too. An error ends the sequence;
// one about a record is a [*polyio.Error].
func Scan(ctx context.Context, records iter.Seq2[polyio.Record, error], opts *Options) iter.Seq2[Entry, error] {
	var o Options
	if opts != nil {
		o = *opts
	}
	placed := func(ctx context.Context, r polyio.Record) (Entry, error) {
		e, err := describeRecord(ctx, r, o.Filter)
		e.Record = r
		return e, r.At(ctx, err)
	}
	entries := parallel.Map(ctx, o.Workers, records, placed)
	if o.Remote != nil {
		entries = parallel.MapChunks(ctx, min(o.Workers, maxTasks), taskRecords, records, o.describeElsewhere, placed)
	}
	return func(yield func(Entry, error) bool) {
		done, warnings := int64(0), 0
		for e, err := range entries {
			if err != nil {
				yield(Entry{}, err)
				return
			}
			done++
			if o.Progress != nil {
				o.Progress(done, 0)
			}
			if e.Centre != nil && o.Warn != nil && warnings < maxWarnings {
				warnings++
				o.Warn(translated(e, warnings == maxWarnings))
			}
			if !yield(e, nil) {
				return
			}
		}
	}
}

func translated(e Entry, last bool) string {
	msg := fmt.Sprintf("%s:%d: the polytope is reflexive only about the point %v, which was moved to the origin", e.Record.File,
		e.Record.Line, e.Centre)
	if last {
		msg += " (further warnings are left out)"
	}
	return msg
}

func describeRecord(ctx context.Context, r polyio.Record, filter lattice.Filter) (Entry, error) {
	if r.SideOpen != nil {
		return Entry{}, r.SideOpen
	}
	p, err := r.Polytope(ctx, filter)
	if p == nil {
		return Entry{}, err
	}
	return Describe(ctx, p, r.Side)
}
