package hunt

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/rational"
)

// A keeper holds the file of -out at the best find, and never makes it worse.
type keeper struct {
	*Hunt
	game *hopper.Game
	size int // as in a Setup
	file *cli.File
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

func newKeeper(ctx context.Context, h *Hunt, s *Setup) (*keeper, error) {
	file, err := h.app.NewFile("-out", h.out)
	if err != nil {
		return nil, err
	}
	k := &keeper{Hunt: h, game: &s.Game, size: s.size, file: file}
	_, err = k.held(ctx)
	return k, err
}

// held judges the polytope in the file, or returns nil if there is none. One that
// this search cannot find is an error, since no find would be comparable with it.
func (k *keeper) held(ctx context.Context) (*merit, error) {
	if !k.file.HoldsData() {
		return nil, nil
	}
	p, err := input.Rational(ctx, k.out)
	if err != nil {
		return nil, context.Cause(ctx)
	}
	size := len(p.Vertices())
	if k.game.Polar {
		size = len(p.Facets())
	}
	if p.Dim() == k.game.Dim && (k.size == 0 || size == k.size) && k.inDomain(p) {
		verdict, err := k.game.Judge(ctx, p)
		if err == nil || ctx.Err() != nil {
			return &merit{verdict, size}, err
		}
	}
	return nil, cli.UsageError(fmt.Sprintf("-out %s holds a polytope of another search, with dimension %d, "+
		"%d vertices and %d facets; name another file, or delete this one",
		k.out, p.Dim(), len(p.Vertices()), len(p.Facets())))
}

// inDomain reports whether the judge may take the vertices of p to be where the game allows.
func (k *keeper) inDomain(p *rational.Polytope) bool {
	if _, anywhere := k.game.Domain.(hopper.Placer); anywhere || k.game.Domain == nil || k.game.Polar {
		return true
	}
	return !slices.ContainsFunc(p.Floats(), func(vertex []float64) bool { return k.game.Domain.Exact(vertex) == nil })
}

// update is called before a find is reported. A pipe takes only the last find.
func (k *keeper) update(ctx context.Context, best *hopper.Find) error {
	if best == k.saved || k.file.IsStream() {
		return nil
	}
	return k.save(ctx, best, false)
}

// finish is called once, at the end.
func (k *keeper) finish(ctx context.Context, result hopper.Result) error {
	if result.Best == k.saved && (k.inPlace || !result.Reached) {
		return nil
	}
	return k.save(ctx, result.Best, result.Reached)
}

// save judges the file anew each time, since other searches may be writing to it too.
func (k *keeper) save(ctx context.Context, find *hopper.Find, reached bool) error {
	if k.file == nil {
		return nil
	}
	ext, err := k.ext(ctx, find)
	if err != nil {
		return err
	}
	replaces := !k.file.HoldsData() || reached
	switch held, err := k.held(ctx); {
	case err != nil:
		replaces = false
	case held != nil:
		gain := merit{find.Verdict, len(find.Points)}.compare(*held)
		replaces = gain > 0 || gain == 0 && reached
	}
	if replaces {
		err = k.file.Write(cli.Bytes(ext))
	} else {
		err = k.file.WriteBeside(cli.Bytes(ext))
	}
	if err == nil {
		k.saved, k.inPlace = find, replaces
	}
	return err
}

// ext returns a find in cddlib's format.
func (k *keeper) ext(ctx context.Context, find *hopper.Find) ([]byte, error) {
	var text bytes.Buffer
	err := k.game.Write(ctx, &text, *find, "command: "+k.app.Flags.Name()+" "+strings.Join(k.app.CommandLine, " "))
	return text.Bytes(), err
}
