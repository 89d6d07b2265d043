package reflexive

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/facetwork/facetwork/lattice"
)

// Limits on h11 in dimension 4.
const (
	// MaxCheckedH11 is the last h11 whose published count this package holds.
	MaxCheckedH11 = 15
	// MaxH11 is the last h11 that [Generate] attempts.
	MaxH11 = 18
)

// Errors that come with a list, which holds what was found.
var (
	// ErrShort is returned when polytopes are known to be missing.
	ErrShort = errors.New("the list is short")
	// ErrUnchecked is returned when no published count can tell whether they are.
	ErrUnchecked = errors.New("the list cannot be checked")
)

// Kreuzer and Skarke's counts: of all polytopes in dimensions 2 and 3, and by h11
// in dimension 4.
var (
	publishedTotal = [...]int{2: 16, 3: 4319}
	publishedByH11 = [MaxCheckedH11 + 1]int{
		1: 5, 36, 244, 1197, 4990, 17101, 50376, 128165, 285929, 568078, 1022264, 1685784, 2580222, 3697767, 5011933,
	}
)

// PublishedCount returns Kreuzer and Skarke's number of reflexive 4-polytopes with an h11
// from 1 to [MaxCheckedH11], and 0 for any other.
func PublishedCount(h11 int) int {
	if h11 < 0 || h11 > MaxCheckedH11 {
		return 0
	}
	return publishedByH11[h11]
}

// Below dimension 4 only the totals are published, so the walk there is always
// for the whole list, under a bound that no polytope reaches.
const lowDimensionH11 = 40

// Options adjusts a call. Nil and the zero value mean the defaults.
type Options struct {
	// Workers is the number of goroutines, by default one for each processor.
	// No result depends on it.
	Workers int
	// Seed fixes the random choices of [Sample].
	Seed uint64
	// Progress, if not nil, is told how many polytopes have been found or written.
	Progress func(done, total int64)
	// Checkpoint, if not empty, names a file from which [Generate] resumes if it
	// exists, and where it saves its work from time to time and before returning.
	// It serves one dimension and maxH11.
	Checkpoint string
	// Remote, if not nil, has Generate's moves done on other machines. Workers is then
	// the number of tasks under way. No result depends on it.
	Remote Remote
}

func (o *Options) orDefaults() Options {
	var all Options
	if o != nil {
		all = *o
	}
	if all.Progress == nil {
		all.Progress = func(_, _ int64) {}
	}
	return all
}

// Generate returns the reflexive polytopes of dimension 2, 3 or 4 whose h11, as
// [lattice.Hodge] defines it, is from minH11 to maxH11. A nil error means that the
// list has the published counts, which proves it complete. With [ErrShort] or
// [ErrUnchecked] the list holds what was found.
func Generate(ctx context.Context, dim, minH11, maxH11 int, opts *Options) (*List, error) {
	if dim < 2 || dim > 4 {
		return nil, fmt.Errorf("the dimension must be 2, 3 or 4, not %d", dim)
	}
	if err := checkRange(minH11, maxH11); err != nil {
		return nil, err
	}
	if dim == 4 && maxH11 > MaxH11 {
		return nil, fmt.Errorf("%w: whole lists go up to h11 = %d, not %d", lattice.ErrTooLarge, MaxH11, maxH11)
	}
	g := goal{dim, minH11, maxH11}
	if dim < 4 {
		g.minH11, g.maxH11 = 1, lowDimensionH11
	}
	s := newStore(dim, g.maxH11)
	if err := g.pursue(ctx, s, opts.orDefaults()); err != nil {
		return nil, err
	}
	return newList(s, minH11, maxH11), g.verdict(s.counts)
}

func checkRange(minH11, maxH11 int) error {
	if minH11 < 1 || maxH11 < minH11 {
		return fmt.Errorf("h11 from %d to %d is no range of positive numbers", minH11, maxH11)
	}
	return nil
}

// goal is the part of the list that a walk must complete.
type goal struct{ dim, minH11, maxH11 int }

// status returns the highest h11 that may lack polytopes, or 0, and the numbers
// found and published. The latter is 0 if it is not known.
func (g goal) status(counts []int) (top, found, published int) {
	for h11 := g.minH11; h11 <= g.maxH11; h11++ {
		found += counts[h11]
		if g.dim < 4 || h11 > MaxCheckedH11 {
			top, published = h11, 0
			continue
		}
		published += publishedByH11[h11]
		if counts[h11] < publishedByH11[h11] {
			top = h11
		}
	}
	if g.dim < 4 {
		if published = publishedTotal[g.dim]; found >= published {
			top = 0
		}
	}
	return top, found, published
}

// verdict compares the counts with the published ones.
func (g goal) verdict(counts []int) error {
	var short, over []string
	compare := func(where string, found, published int) {
		text := fmt.Sprintf("%s has %d polytopes of the published %d", where, found, published)
		if found < published {
			short = append(short, text)
		} else if found > published {
			over = append(over, text)
		}
	}
	if g.dim < 4 {
		_, found, published := g.status(counts)
		compare(fmt.Sprint("dimension ", g.dim), found, published)
	}
	for h11 := g.minH11; g.dim == 4 && h11 <= min(g.maxH11, MaxCheckedH11); h11++ {
		compare(fmt.Sprint("h11 = ", h11), counts[h11], publishedByH11[h11])
	}
	var errs []error
	if len(over) > 0 {
		errs = append(errs, fmt.Errorf("the list is wrong: %s", strings.Join(over, "; ")))
	}
	if len(short) > 0 {
		errs = append(errs, fmt.Errorf("%w: %s", ErrShort, strings.Join(short, "; ")))
	}
	if g.dim == 4 && g.maxH11 > MaxCheckedH11 {
		errs = append(errs, fmt.Errorf("%w above h11 = %d, and may be short there", ErrUnchecked, MaxCheckedH11))
	}
	return errors.Join(errs...)
}

// Saves are at least savePause apart, and take at most one part in saveShare of
// the time.
const (
	savePause = time.Minute
	saveShare = 30
)

// pursue walks until the goal is reached or no move is left.
func (g goal) pursue(ctx context.Context, s *store, opts Options) error {
	unsaved, due := false, time.Now().Add(savePause)
	save := func() error {
		if opts.Checkpoint == "" || !unsaved {
			return nil
		}
		start := time.Now()
		err := s.save(opts.Checkpoint)
		unsaved, due = false, time.Now().Add(max(savePause, saveShare*time.Since(start)))
		return err
	}
	if opts.Checkpoint != "" {
		found, err := s.load(opts.Checkpoint)
		if err != nil {
			return err
		}
		// Saving at once shows a path that cannot be written before any work is done.
		unsaved = !found
		if err := save(); err != nil {
			return err
		}
	}
	for w := newWalk(s, opts.Workers); ; {
		top, found, published := g.status(s.counts)
		opts.Progress(int64(found), int64(published))
		b, move := w.next(top)
		if top == 0 || b == nil {
			return save()
		}
		var err error
		if opts.Remote != nil {
			err = w.stepElsewhere(ctx, b, move, opts)
		} else {
			err = w.step(ctx, b, move)
		}
		if err != nil {
			return errors.Join(err, save())
		}
		unsaved = true
		if time.Now().After(due) {
			if err := save(); err != nil {
				return err
			}
		}
	}
}
