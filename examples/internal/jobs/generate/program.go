// Package generate is the generate program, which swarm runs too.
package generate

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/lattice/polyio/files"
	"github.com/facetwork/facetwork/normalform/reflexive"
)

const (
	defaultH11 = 2
	// From this h11 on, a run is long enough to keep a checkpoint unasked.
	longH11 = 8
)

const description = `Writes reflexive polytopes in Kreuzer-Skarke format, and checks their number against
the published one. To get JSON, pipe them to the program polytope.`

type program struct {
	*cli.App
	dim, minH11, maxH11, sample int
	out, checkpoint             string
	remote                      reflexive.Remote
}

// Program returns the program with its flags, and its job. remote may be nil.
func Program(remote reflexive.Remote) (*cli.App, func(context.Context) error) {
	p := program{App: cli.NewWithoutJSON("generate", "[flags]", description), remote: remote}
	p.Flags.IntVar(&p.dim, "dim", 4, "dimension: 2, 3 or 4")
	p.Flags.IntVar(&p.minH11, "min-h11", 1, "least h11 (with -sample, -max-h11 unless given)")
	p.Flags.IntVar(&p.maxH11, "max-h11", 0,
		fmt.Sprintf("greatest h11 (default: in dimension 4, %d or -min-h11; below it, all)", defaultH11))
	p.Flags.IntVar(&p.sample, "sample", 0, "draw this `number` of polytopes of each h11 at random, in dimension 4")
	p.Flags.StringVar(&p.out, "out", "", "write to this `file`, gzipped if it ends in .gz, instead of standard output")
	p.Flags.StringVar(&p.checkpoint, "checkpoint", "", fmt.Sprintf("keep the search in this `file`, and resume from it "+
		"(default from h11 = %d: a file in the user's cache, removed at the end)", longH11))
	return p.App, p.run
}

func (p *program) run(ctx context.Context) error {
	if err := p.settleFlags(); err != nil {
		return err
	}
	p.Uses(p.checkpoint)
	out, err := p.NewFile("-out", cmp.Or(p.out, "-"))
	if err != nil {
		return err
	}
	if p.sample > 0 {
		return p.drawSample(ctx, out)
	}
	return p.generate(ctx, out)
}

func (p *program) settleFlags() error {
	given := map[string]bool{}
	p.Flags.Visit(func(f *flag.Flag) { given[f.Name] = true })
	if !given["max-h11"] {
		p.maxH11 = max(defaultH11, p.minH11)
		if p.dim < 4 {
			p.maxH11 = math.MaxInt32
		}
	}
	if given["sample"] && !given["min-h11"] {
		p.minH11 = p.maxH11
	}
	switch {
	case len(p.Args) > 0:
		return cli.Usagef("there is no input, so %q is not understood; -out names the output", p.Args[0])
	case p.dim < 2 || p.dim > 4:
		return cli.UsageError("-dim must be 2, 3 or 4")
	case p.minH11 < 1 || p.maxH11 < p.minH11:
		return cli.UsageError("-min-h11 and -max-h11 must be positive and in order")
	case given["sample"] && (p.sample < 1 || p.dim != 4 || p.checkpoint != ""):
		return cli.UsageError("-sample needs a positive number and dimension 4, and keeps no checkpoint")
	case given["sample"] && p.remote != nil:
		return cli.UsageError("-sample runs on one machine, so leave swarm out")
	}
	return nil
}

func (p *program) options(label string) *reflexive.Options {
	return &reflexive.Options{Workers: p.Workers, Seed: p.Seed, Checkpoint: p.checkpoint, Progress: p.Progress(label)}
}

func (p *program) generate(ctx context.Context, out *files.File) error {
	temporary := p.checkpoint == "" && p.dim == 4 && p.maxH11 >= longH11
	if temporary {
		cache, err := os.UserCacheDir()
		cache = filepath.Join(cache, "facetwork")
		if err == nil {
			err = os.MkdirAll(cache, 0o755)
		}
		if err != nil {
			return fmt.Errorf("there is no place for a checkpoint, so name one with -checkpoint: %w", err)
		}
		p.checkpoint = filepath.Join(cache, fmt.Sprintf("generate-h11-%d.checkpoint", p.maxH11))
	}
	search := p.options("searching")
	search.Workers, search.Remote = p.Tasks, p.remote
	list, err := reflexive.Generate(ctx, p.dim, p.minH11, p.maxH11, search)
	if list != nil {
		// A list above the published counts is unchecked, but not known to be short.
		if failure := out.Save(!errors.Is(err, reflexive.ErrShort), p.records(ctx, list)); failure != nil {
			list, err = nil, errors.Join(err, failure)
		}
	}
	switch {
	case list == nil && errors.Is(err, context.Cause(ctx)):
		if _, missing := os.Stat(p.checkpoint); missing != nil {
			return fmt.Errorf("%w, before the list was written whole", err)
		}
		return fmt.Errorf("%w, before the list was written whole; the same command resumes from %s", err, p.checkpoint)
	case list != nil && temporary:
		_ = os.Remove(p.checkpoint) // one left behind only shortens the next run
	}
	if err == nil {
		p.Warn(fmt.Sprintf("%d polytopes, complete by the published counts", list.Len()))
	}
	return err
}

func (p *program) drawSample(ctx context.Context, out *files.File) error {
	list, err := reflexive.Sample(ctx, p.sample, p.minH11, p.maxH11, p.options("sampling"))
	if list == nil {
		return err
	}
	if err != nil {
		err = fmt.Errorf("%w; the sample has only %d polytopes", err, list.Len())
	}
	// What was drawn is worth keeping after Ctrl-C, and quick to write.
	return errors.Join(err, out.Save(err == nil, p.records(context.WithoutCancel(ctx), list)))
}

// records returns the function that writes a list as -out asks.
func (p *program) records(ctx context.Context, list *reflexive.List) func(io.Writer) error {
	return files.Gzipped(p.out, func(w io.Writer) error { return list.WriteKS(ctx, w, p.options("writing")) })
}
