// Command fit learns a formula from a CSV table, or predicts with a saved one.
//
//	fit -target y -test test.csv -save model.json -plot fit.png train.csv
//	fit -model model.json new.csv
//
// With no file it learns the period of a pendulum from made-up measurements.
package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/examples/internal/cli"
)

func main() {
	p := newProgram(cli.New("fit", "[flags] [FILE...]",
		"Learns a formula for one column of each CSV file from its other columns.\n"+
			"With -model, predicts each row of the files instead. - is standard input."))
	p.Run(func(ctx context.Context) error {
		if err := p.checkFlags(); err != nil {
			return err
		}
		if p.model != "" {
			return p.predict(ctx)
		}
		if len(p.Args) == 0 {
			if p.test != "" || p.target != "" {
				return cli.UsageError("name the file to learn from, or - for standard input")
			}
			p.Warn("no file given; learning the period of a pendulum from made-up measurements")
			return p.learn(ctx, pendulum(0.2, 2), pendulum(2, 10))
		}
		for _, path := range p.Args {
			if err := p.learnFile(ctx, path); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *program) learnFile(ctx context.Context, path string) error {
	d, err := p.readTraining(path)
	if err != nil {
		return err
	}
	// The test file is read now only so that a flaw in it shows before the search.
	test, err := p.readTest(d.Names, d.Target)
	if err != nil {
		return err
	}
	return p.learn(ctx, d, test)
}

func (p *program) learn(ctx context.Context, d, test *eql.Data) error {
	opts := p.search
	opts.Workers, opts.Seed, opts.Progress = p.Workers, p.Seed, p.Progress("networks")
	result, err := eql.Search(ctx, d, &opts)
	if result == nil {
		return err
	}
	if err != nil {
		err = fmt.Errorf("%w; this is the best formula so far", context.Cause(ctx))
	}
	return errors.Join(err, p.writeFiles(err, result, d, test), p.report(result.Best, result.Table, test))
}

func (p *program) predict(ctx context.Context) error {
	m, err := loadModel(p.model)
	if err != nil {
		return err
	}
	if len(p.Args) == 0 {
		test, err := p.readTest(m.Inputs(), m.Target())
		if err != nil {
			return err
		}
		f, err := m.Formula()
		if err != nil {
			return err
		}
		return p.report(eql.Candidate{Model: m, Formula: f}, nil, test)
	}
	out := p.NewTable("line:6", "prediction:-1")
	var undefined error
	for _, path := range p.Args {
		rows, lines, err := p.readInputs(path, m.Inputs())
		if err != nil {
			return err
		}
		for i, x := range rows {
			y := m.Predict(x)
			if !finite(y) && undefined == nil {
				undefined = fmt.Errorf("%s: line %d: the formula is undefined there", path, lines[i])
			}
			if err := errors.Join(printPrediction(out, lines[i], y), context.Cause(ctx)); err != nil {
				return err
			}
		}
	}
	return undefined
}
