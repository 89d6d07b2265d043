// Package estimate is the estimate program, which swarm runs too.
package estimate

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/estimate/batch"
	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/lattice/polyio/files"
)

//go:embed builtin.txt
var builtin string

type program struct {
	*cli.App
	source       *input.Source
	table        *cli.Table
	options      batch.Options
	prediction   estimate.PredictOptions
	out          string
	sum, learned bool
}

// Program returns the program with its flags, and its job. remote may be nil.
func Program(remote batch.Remote) (*cli.App, func(context.Context) error) {
	p := &program{App: cli.New("estimate", "[flags] [FILE...]",
		"Counts the fine regular star triangulations of each reflexive polytope in the files\n"+
			"(- is standard input), or of built-in ones from the quintic to h11 = 491.")}
	p.source, p.options.Remote = input.New(p.App, builtin).AddPolytopeFlags(), remote
	f := p.Flags
	f.Float64Var(&p.options.Effort, "effort", 1, "multiply every budget: more exact counts, smaller errors, larger h11")
	f.BoolVar(&p.options.BoundsOnly, "bounds", false, "give only the bounds from the faces, which is much faster")
	f.BoolVar(&p.options.Classes, "classes", false,
		"also count or estimate the 2-face triangulations, and count their classes")
	f.BoolVar(&p.sum, "total", false, "end with a row for the sum over the input")
	f.BoolVar(&p.learned, "learned", false,
		"predict the facet product, an upper bound on the FRSTs and not their number, with a trained model")
	f.BoolVar(&p.prediction.Extrapolate, "extrapolate", false,
		"with -learned, predict for facets larger than the model was validated on too")
	f.StringVar(&p.out, "out", "", "write the output to this `file`; the same command resumes it, after a kill too")
	f.StringVar(&p.options.Store, "store", "",
		"keep each polytope's result in this `file`, and reuse those there (default with -out: its name plus .store)")
	input.AddBackendFlag(p.App, &p.options.Backend)
	return p.App, p.run
}

func (p *program) check() error {
	switch o := p.options; {
	case strings.HasSuffix(p.out, ".gz"):
		return cli.UsageError("-out writes plain text, which can be resumed; gzip it when it is finished")
	case p.prediction.Extrapolate && !p.learned:
		return cli.UsageError("-extrapolate needs -learned")
	case (p.learned || o.Backend != nil) && o.Remote != nil:
		return cli.UsageError("-learned and -backend topcom run on one machine, so leave swarm out")
	case p.learned && (o.Classes || p.sum || o.BoundsOnly || o.Effort != 1 || o.Backend != nil):
		return cli.UsageError("-learned counts no FRSTs, so it does not go with -backend, -bounds, -classes, -effort or -total")
	case !(o.Effort > 0 && o.Effort <= estimate.MaxEffort):
		return cli.Usagef("-effort must be positive and at most %d", estimate.MaxEffort)
	}
	return nil
}

// run goes through all its input when it resumes too. It takes from the store what was
// measured before, and prints to the file only what that lacks, so neither of the two
// depends on the other being up to date.
func (p *program) run(ctx context.Context) error {
	if err := p.check(); err != nil {
		return err
	}
	p.Uses(p.options.Store)
	file, err := p.NewFile("-out", p.out)
	if err != nil {
		return err
	}
	if file != nil && !file.IsStream() {
		p.options.Store = cmp.Or(p.options.Store, p.out+".store")
	}
	job := p.count
	if p.learned {
		job = p.predict
	}
	switch err = p.Out.Continue(file, func() error { return job(ctx) }); {
	case errors.Is(err, files.ErrOtherOutput):
		return fmt.Errorf("%w; to resume it, give the flags and input that made it; to replace it, delete it first", err)
	case errors.Is(err, files.ErrNoLocks):
		return fmt.Errorf("%w (-store names another place for it)", err)
	case err != nil && ctx.Err() != nil && p.options.Store != "":
		return fmt.Errorf("%w; the same command resumes", err)
	}
	return err
}

func (p *program) count(ctx context.Context) error {
	columns := []string{"line:6", "lattice", "h11", "h21", "method:-7", "exact:9",
		"log10_lower", "log10_low", "log10_estimate", "log10_high", "log10_upper", "log10_confident_lower"}
	if p.options.Classes {
		columns = append(columns, "classes", "two_face", "log10_two_face", "log10_two_face_stderr")
	}
	p.table = p.NewTable(columns...)
	// Most polytopes keep little and make much garbage. Memory that is never touched costs
	// nothing, and makes the collector run less often.
	ballast := make([]byte, 32<<20)
	defer runtime.KeepAlive(ballast)
	o := p.options
	o.Seed, o.Workers, o.Progress = p.Seed, p.Tasks, p.Progress("search")
	o.Filter, o.Warn = p.source.Filter, p.Warn
	var total estimate.Total
	err := input.Use(ctx, p.Progress("polytopes"), batch.FRST(ctx, p.source.Records(), &o), func(e batch.Entry) error {
		if e.Result == nil {
			return nil
		}
		total.Add(*e.Result)
		return p.printEntry(e)
	})
	if err != nil || !p.sum {
		return err
	}
	return p.printTotal(&total)
}

func (p *program) predict(ctx context.Context) error {
	p.prediction.Cache = new(estimate.PredictCache)
	p.table = p.NewTable("line:6", "lattice", "h11", "h21", "learned:-12",
		"log10_facet_product", "log10_product_low", "log10_product_high", "log10_lower", "log10_upper")
	return input.Each(ctx, p.source, p.predictOne, p.table.Print)
}
