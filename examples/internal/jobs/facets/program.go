// Package facets is the facets program, which swarm runs too.
package facets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/normalform/census"
)

// Well-known hypersurfaces in weighted projective spaces, from the quintic on.
const builtin = "5 1 1 1 1 1\n6 1 1 1 1 2\n8 1 1 1 1 4\n10 1 1 1 2 5\n8 1 1 2 2 2\n12 1 1 2 2 6\n" +
	"18 1 1 1 6 9\n24 1 1 2 8 12\n"

const description = `Counts the distinct facets of the N polytopes of the files (- is standard input),
or of eight well-known weight systems. A polytope counts once, however often it is
given. With -store, each file is added to a census on disk; the same command resumes
it, and -store without files queries it.`

type program struct {
	*cli.App
	flags
	source  *input.Source
	remote  census.Remote
	exports []export
}

// Program returns the program with its flags, and its job. remote may be nil.
func Program(remote census.Remote) (*cli.App, func(context.Context) error) {
	p := &program{App: cli.New("facets", "[flags] [FILE...]", description), remote: remote}
	p.source = input.New(p.App, builtin).AddPolytopeFlags()
	p.define()
	return p.App, func(ctx context.Context) error {
		if err := p.check(); err != nil {
			return err
		}
		if p.store != "" {
			return p.onDisk(ctx)
		}
		return p.inMemory(ctx)
	}
}

func (p *program) options() *census.Options {
	return &census.Options{
		Workers: p.Tasks, Remote: p.remote, Filter: p.source.Filter, Progress: p.Progress("polytopes"), Warn: p.Warn,
	}
}

func (p *program) inMemory(ctx context.Context) error {
	var c census.Census
	printEntry := p.entryPrinter()
	for e, err := range census.Scan(ctx, p.source.Records(), p.options()) {
		if err != nil && ctx.Err() != nil {
			return p.keepUnfinished(&c, context.Cause(ctx))
		}
		counted := false
		if err == nil && (!p.each || len(p.exports) > 0) {
			counted, err = c.Add(e)
		}
		if err == nil && (counted || p.each) {
			err = printEntry(e)
		}
		if err != nil {
			return err
		}
	}
	if err := p.report(c.Facets(), true); err != nil {
		return err
	}
	summary := c.Summary()
	if p.wantsSummary() {
		return p.printSummary(summary, true)
	}
	if summary.Repeats > 0 {
		p.Warn(fmt.Sprintf("%d records repeat a polytope, which is counted once", summary.Repeats))
	}
	return nil
}

// keepUnfinished gives out a census that was stopped. A file cannot say that it is
// partial, so its name does.
func (p *program) keepUnfinished(c *census.Census, cause error) error {
	err := fmt.Errorf("%w; the census is unfinished, and only -store keeps one for resuming", cause)
	for _, e := range p.exports {
		if !e.file.IsStream() {
			err = errors.Join(err, e.file.WriteBeside(func(w io.Writer) error { return e.write(w, c.Facets()) }))
		}
	}
	if p.wantsSummary() {
		err = errors.Join(err, p.printSummary(c.Summary(), false))
	}
	return err
}

// report does what needs only the distinct facets. Those of an unfinished census replace no file.
func (p *program) report(facets iter.Seq2[census.Facet, error], complete bool) error {
	for _, e := range p.exports {
		if err := e.file.Save(complete, func(w io.Writer) error { return e.write(w, facets) }); err != nil {
			return err
		}
	}
	if p.top == 0 {
		return nil
	}
	best, err := census.MostCommon(facets, p.top)
	if err != nil {
		return err
	}
	return p.printFacets(best)
}
