package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/rational"
)

// A File is where a [Keeper] writes. Package lattice/polyio/files has one.
type File interface {
	HoldsData() bool
	IsStream() bool
	Write(func(io.Writer) error) error
	WriteBeside(func(io.Writer) error) error
}

// ErrOtherSearch is for a file with a polytope that this search could not have found, so
// that no find would be comparable with it.
var ErrOtherSearch = errors.New("a polytope of another search")

// A Keeper holds a file at the best find, in cddlib's format, and never makes it worse.
// A find that is no better than the file's polytope goes beside it.
type Keeper struct {
	setup         *Setup
	file          File
	path, comment string
	// saved is the find that was last put on disk, and inPlace says that it went
	// to the file itself and not beside it.
	saved   *hopper.Find
	inPlace bool
}

// A merit is what two finds of one search are compared by.
type merit struct {
	hopper.Verdict
	size int
}

// compare is positive if m is the better: by its value, then by not being
// trivial, then by being smaller.
func (m merit) compare(other merit) int {
	if m.Number() == other.Number() && m.Trivial != other.Trivial {
		if m.Trivial {
			return -1
		}
		return 1
	}
	return cmp.Or(cmp.Compare(m.Number(), other.Number()), cmp.Compare(other.size, m.size))
}

// NewKeeper returns the keeper of the file at a path. The comment goes into each find.
func (s *Setup) NewKeeper(ctx context.Context, file File, path, comment string) (*Keeper, error) {
	k := &Keeper{setup: s, file: file, path: path, comment: comment}
	_, err := k.held(ctx)
	return k, err
}

// held judges the polytope in the file, or returns nil if there is none.
func (k *Keeper) held(ctx context.Context) (*merit, error) {
	if !k.file.HoldsData() {
		return nil, nil
	}
	file, err := os.Open(k.path)
	if err != nil {
		return nil, nil
	}
	defer func() { _ = file.Close() }() // it was only read
	p, err := rational.Read(ctx, file, k.path)
	if err != nil {
		return nil, context.Cause(ctx)
	}
	game := &k.setup.Game
	size := len(p.Vertices())
	if game.Polar {
		size = len(p.Facets())
	}
	if p.Dim() == game.Dim && (k.setup.size == 0 || size == k.setup.size) && inDomain(game, p) {
		verdict, err := game.Judge(ctx, p)
		if err == nil || ctx.Err() != nil {
			return &merit{verdict, size}, err
		}
	}
	return nil, fmt.Errorf("%s holds %w, with dimension %d, %d vertices and %d facets",
		k.path, ErrOtherSearch, p.Dim(), len(p.Vertices()), len(p.Facets()))
}

// inDomain reports whether the judge may take the vertices of p to be where the game allows.
func inDomain(game *hopper.Game, p *rational.Polytope) bool {
	if _, anywhere := game.Domain.(hopper.Placer); anywhere || game.Domain == nil || game.Polar {
		return true
	}
	return !slices.ContainsFunc(p.Floats(), func(vertex []float64) bool { return game.Domain.Exact(vertex) == nil })
}

// Update is for each best find while the search runs. A pipe takes only the last find.
func (k *Keeper) Update(ctx context.Context, best *hopper.Find) error {
	if best == k.saved || k.file.IsStream() {
		return nil
	}
	return k.save(ctx, best, false)
}

// Finish is called once, with a result that has a find.
func (k *Keeper) Finish(ctx context.Context, result hopper.Result) error {
	if result.Best == k.saved && (k.inPlace || !result.Reached) {
		return nil
	}
	return k.save(ctx, result.Best, result.Reached)
}

// Has reports whether a find is on disk, in the file or beside it.
func (k *Keeper) Has(find *hopper.Find) bool { return k.saved == find }

// save judges the file anew each time, since other searches may be writing to it too.
func (k *Keeper) save(ctx context.Context, find *hopper.Find, reached bool) error {
	replaces := !k.file.HoldsData() || reached
	switch held, err := k.held(ctx); {
	case err != nil:
		replaces = false
	case held != nil:
		gain := merit{find.Verdict, len(find.Points)}.compare(*held)
		replaces = gain > 0 || gain == 0 && reached
	}
	write := k.file.WriteBeside
	if replaces {
		write = k.file.Write
	}
	err := write(func(w io.Writer) error { return k.setup.Game.Write(ctx, w, *find, k.comment) })
	if err == nil {
		k.saved, k.inPlace = find, replaces
	}
	return err
}
