package topcom

import (
	"context"
	"errors"
	"iter"
	"math/big"
	"strings"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
)

// Backend runs the TOPCOM programs on the PATH. The zero value is ready to use.
type Backend struct{}

var _ triangulate.Backend = Backend{}

// loneSimplex reports whether the points are affinely independent. TOPCOM then
// crashes or, looking for flips, eats all memory, and there is nothing to compute.
func loneSimplex(c *triangulate.Configuration) bool { return len(c.Points()) == c.Dim()+1 }

// job is what to run for some options.
type job struct {
	input, kind string
	args        []string
	star        bool
}

func newJob(ctx context.Context, c *triangulate.Configuration, opts *triangulate.Options) (job, error) {
	if opts == nil {
		opts = &triangulate.Options{}
	}
	j := job{kind: "alltriangs", star: opts.Star}
	if opts.Star && c.Index(make(lattice.Point, len(c.Points()[0]))) < 0 {
		return j, errors.New("star triangulations need the origin among the points")
	}
	if opts.Fine {
		j.kind = "allfinetriangs"
	}
	if opts.Regular {
		j.args = []string{"--regular"}
	}
	var symmetries [][]int
	if opts.Orbits {
		group, err := c.Group(ctx, opts)
		if err != nil {
			return j, err
		}
		symmetries = group[1:]
	}
	j.input = pointsInput(c, symmetries)
	return j, nil
}

// Count returns the number of triangulations. TOPCOM has no notion of star ones,
// so those are picked from a listing.
func (b Backend) Count(ctx context.Context, c *triangulate.Configuration, opts *triangulate.Options) (*big.Int, error) {
	j, err := newJob(ctx, c, opts)
	if err != nil {
		return nil, err
	}
	if j.star || loneSimplex(c) {
		n := int64(0)
		for _, err := range b.All(ctx, c, opts) {
			if err != nil {
				return nil, err
			}
			n++
		}
		return big.NewInt(n), nil
	}
	text, _, err := output(ctx, j.input, "points2n"+j.kind, j.args...)
	if err != nil {
		return nil, err
	}
	// Every configuration has a triangulation of each kind asked for here.
	n, ok := new(big.Int).SetString(strings.TrimSpace(text), 10)
	if !ok || n.Sign() <= 0 {
		return nil, unexpected(text)
	}
	return n, nil
}

// All lists the triangulations as TOPCOM prints them.
func (Backend) All(
	ctx context.Context, c *triangulate.Configuration, opts *triangulate.Options,
) iter.Seq2[*triangulate.Triangulation, error] {
	return func(yield func(*triangulate.Triangulation, error) bool) {
		if err := list(ctx, c, opts, yield); err != nil {
			yield(nil, err)
		}
	}
}

func list(
	ctx context.Context, c *triangulate.Configuration, opts *triangulate.Options,
	yield func(*triangulate.Triangulation, error) bool,
) error {
	j, err := newJob(ctx, c, opts)
	if err != nil {
		return err
	}
	if loneSimplex(c) {
		yield(triangulate.Placing(ctx, c, nil))
		return nil
	}
	found, last := false, ""
	for line, err := range run(ctx, new(tail), j.input, "points2"+j.kind, j.args...) {
		if err != nil {
			return err
		}
		simplices, err := parseListed(line)
		last = line
		if err != nil {
			return err
		} else if simplices == nil {
			continue
		}
		t, err := triangulate.NewTriangulation(ctx, c, simplices)
		if err != nil {
			return err
		}
		found = true
		if (!j.star || t.IsStar()) && !yield(t, nil) {
			return nil
		}
	}
	if !found {
		return unexpected(last)
	}
	return nil
}

// IsRegular returns TOPCOM's verdict, which comes with no certificate.
func (Backend) IsRegular(ctx context.Context, t *triangulate.Triangulation) (bool, error) {
	if loneSimplex(t.Configuration()) {
		return true, nil
	}
	text, remarks, err := output(ctx, triangulationInput(t), "checkregularity")
	switch {
	case err != nil:
		return false, err
	case strings.Contains(text, "is non-regular"):
		return false, nil
	case strings.Contains(text, "is regular"):
		return true, nil
	}
	if match := tally.FindStringSubmatch(remarks); match != nil {
		return match[1] == "0", nil
	}
	return false, unexpected(text + remarks)
}
