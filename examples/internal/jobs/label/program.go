// Package label is the label program, which swarm runs too.
package label

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/features/dataset"
	"github.com/facetwork/facetwork/features/labelstore"
	"github.com/facetwork/facetwork/lattice/polyio/files"
	"github.com/facetwork/facetwork/normalform/census"
)

// paperFacet is equation 10 of Altman, Carifio, Halverson and Nelson.
const paperFacet = "[[1,0,0,0],[1,2,0,0],[0,0,1,0],[0,1,1,0],[0,0,0,1],[3,3,-1,-1],[3,2,-2,0],[0,1,0,1]]"

type program struct {
	*cli.App
	source           *input.Source
	from, store, out string
	file             *files.File
	complete         int
	summary          bool
	draw             features.DrawOptions
	options          features.Options
}

// Program returns the program with its flags, and its job. remote may be nil.
func Program(remote features.Remote) (*cli.App, func(context.Context) error) {
	p := &program{App: cli.New("label", "[flags] [FILE...]",
		"Labels each facet of a census (- is standard input) with its number of fine triangulations,\n"+
			"or with no file the example of the paper by Altman, Carifio, Halverson and Nelson.")}
	p.source, p.options.Remote = input.New(p.App, paperFacet), remote
	p.Flags.StringVar(&p.from, "from", "census", "`kind` of input: census (the CSV of facets), "+
		"polytopes (polygons and 3-polytopes, each labelled\nas it is), labelled (files of -out), "+
		"or shipped (no file: the data set that comes with Facetwork)")
	p.Flags.IntVar(&p.complete, "complete", 0,
		"the census saw every polytope up to this `h11`; a first h11 past the next is marked as a bound")
	p.Flags.IntVar(&p.draw.PerH11, "draw", 0, "label `n` facets of the census at each first h11, drawn by -seed (default: all)")
	p.Flags.IntVar(&p.draw.AllUpTo, "all-up-to", 0, "with -draw, still label every facet up to this first `h11`")
	p.Flags.Int64Var(&p.options.Budget, "budget", features.DefaultBudget,
		"sample a facet whose exact count needs more than `n` partial triangulations")
	p.Flags.IntVar(&p.options.Width, "width", features.DefaultWidth,
		"`n` partial triangulations kept of each size when sampling; the error falls as its square root")
	p.Flags.StringVar(&p.store, "store", "",
		"keep labels in this `file` and reuse those there (default with -out: its name plus .store)")
	p.Flags.StringVar(&p.out, "out", "", "write the data set to this `file`, a gzipped CSV, and print its summary")
	p.Flags.BoolVar(&p.summary, "summary", false, "print a row for each first h11 instead of each facet")
	input.AddBackendFlag(p.App, &p.options.Backend)
	return p.App, p.run
}

func (p *program) run(ctx context.Context) error {
	if err := p.check(); err != nil {
		return err
	}
	out := p.newOutput()
	var err error
	switch p.from {
	case "shipped":
		err = errors.Join(out.addAll(dataset.Polygons()), out.addAll(dataset.Facets()))
	case "labelled":
		for i := 0; i < len(p.Args) && err == nil; i++ {
			err = out.addAll(cli.Read(p.Args[i], readLabelled))
		}
	default:
		err = p.label(ctx, out)
	}
	if err == nil {
		err = p.file.Write(func(w io.Writer) error { return features.Write(w, out.samples) })
	}
	if err != nil && ctx.Err() == nil || p.file.IsStandardOutput() {
		return err
	}
	return errors.Join(out.finish(), err)
}

func (p *program) check() error {
	labelling := p.from == "census" || p.from == "polytopes"
	if p.store == "" && p.out != "" && !(&files.File{Path: p.out}).IsStream() && labelling {
		p.store = p.out + ".store"
	}
	switch {
	case !labelling && p.from != "labelled" && p.from != "shipped":
		return cli.UsageError("-from must be census, polytopes, labelled or shipped")
	case !labelling && (p.from == "shipped") != (len(p.Args) == 0):
		return cli.UsageError("-from labelled needs files, and -from shipped takes none")
	case p.from != "census" && (p.complete != 0 || p.draw.PerH11 != 0):
		return cli.UsageError("-complete and -draw are for a census")
	case min(p.complete, p.draw.PerH11, p.draw.AllUpTo) < 0 || p.options.Budget < 1 || p.options.Width < 1:
		return cli.UsageError("-complete, -draw and -all-up-to must not be negative, " +
			"and -budget and -width must be positive")
	case p.options.Backend != nil && p.options.Remote != nil:
		return cli.UsageError("-backend topcom runs on one machine, so leave swarm out")
	case p.draw.AllUpTo != 0 && p.draw.PerH11 == 0:
		return cli.UsageError("-all-up-to goes with -draw")
	}
	return p.nameFile()
}

func (p *program) nameFile() (err error) {
	p.Builtin = len(p.Args) == 0 && p.from != "shipped"
	p.Uses(p.store)
	if p.file, err = p.NewFile("-out", p.out); err != nil {
		return err
	}
	if p.file.HoldsData() && isCensus(p.out) {
		return cli.Usagef("-out %s would overwrite a census, which is this program's input", p.out)
	}
	return nil
}

// isCensus sees what a comparison of files cannot: the input coming through a pipe.
func isCensus(path string) bool {
	is, _ := cli.Read(path, func(r io.Reader, name string) (bool, error) {
		for _, err := range census.ReadCSV(r, name) {
			return err == nil, nil
		}
		return false, nil
	})
	return is
}

func (p *program) label(ctx context.Context, out *output) (err error) {
	labelAll, advice := features.LabelAll, "with -store a run can be resumed"
	if p.store != "" {
		store, errOpen := labelstore.Open(p.store)
		if errOpen != nil {
			return errOpen
		}
		defer func() { err = errors.Join(err, store.Close()) }()
		labelAll, advice = store.LabelAll, "repeat the command to go on"
	}
	facets, err := p.facets(ctx)
	if err != nil {
		return err
	}
	p.options.Seed, p.options.Workers, p.options.Progress = p.Seed, p.Tasks, p.Progress("facets")
	for sample, err := range labelAll(ctx, facets, &p.options) {
		if err != nil && ctx.Err() != nil {
			return fmt.Errorf("%w; %d of %d facets finished; %s", err, out.added, len(facets), advice)
		}
		if err == nil {
			err = out.add(sample)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
