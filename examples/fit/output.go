package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/eql/plots"
	"github.com/facetwork/facetwork/examples/internal/cli"
)

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// measured is the errors of the formula on one set of rows.
type measured struct {
	name string
	eql.Errors
}

// report prints a formula, with the table it was chosen from and its errors on
// test where there are any.
func (p *program) report(best eql.Candidate, table []eql.Candidate, test *eql.Data) error {
	var sets []measured
	var undefined error
	if table != nil {
		sets = []measured{{"train", best.Train}, {"validation", best.Validation}}
	}
	if test != nil {
		e, err := eql.Score(best.Model, test)
		if err != nil {
			return err
		}
		sets = append(sets, measured{"test", e})
		if !finite(e.RMSE) {
			undefined = errors.New("the formula is undefined on some of the test rows; -model shows which")
		}
	}
	if p.JSON {
		return errors.Join(p.printJSON(best, table, sets), undefined)
	}
	return errors.Join(p.printText(best, table, sets), undefined)
}

func (p *program) printText(best eql.Candidate, table []eql.Candidate, sets []measured) error {
	var b strings.Builder
	fmt.Fprintf(&b, "%s = %v\n", best.Model.Target(), best.Formula)
	if best.Verdict != eql.Unjudged {
		fmt.Fprintln(&b, best.Verdict.Explain())
	}
	if sets != nil {
		fmt.Fprintf(&b, "\n%-10s %8s %10s %10s %10s\n", "", "rows", "RMS error", "largest", "R²")
	}
	for _, s := range sets {
		fmt.Fprintf(&b, "%-10s %8d %10.4g %10.4g %10.6f\n", s.name, s.Rows, s.RMSE, s.Max, s.R2)
	}
	if table != nil {
		fmt.Fprintf(&b, "\n  size  validation RMS  verdict      formula\n")
	}
	for _, c := range table {
		mark := " "
		if c.Model == best.Model {
			mark = "*"
		}
		fmt.Fprintf(&b, "%s %4d  %14.4g  %-11v  %v\n", mark, c.Formula.Size(), c.Validation.RMSE, c.Verdict, c.Formula)
	}
	fmt.Fprintf(&b, "\nLaTeX  %s\nSymPy  %s\n\n%s", best.Formula.LaTeX(), best.Formula.SymPy(), best.Formula.Go())
	_, err := p.Out.Write([]byte(b.String()))
	return err
}

func (p *program) printJSON(best eql.Candidate, table []eql.Candidate, sets []measured) error {
	type entry struct {
		Size    int     `json:"size"`
		RMSE    float64 `json:"validation_rmse"`
		Formula string  `json:"formula"`
		Verdict string  `json:"verdict"`
	}
	entries := []entry{}
	for _, c := range table {
		entries = append(entries, entry{c.Formula.Size(), c.Validation.RMSE, c.Formula.String(), c.Verdict.String()})
	}
	out := p.NewTable()
	row := out.NewRow()
	row.String("target", best.Model.Target())
	row.String("formula", best.Formula.String())
	if best.Verdict != eql.Unjudged {
		row.String("verdict", best.Verdict.String())
	}
	row.Int("size", best.Formula.Size())
	for _, s := range sets {
		row.Int(s.name+"_rows", s.Rows)
		row.Float(s.name+"_rmse", s.RMSE, 0, math.Round)
		row.Float(s.name+"_r2", s.R2, 0, math.Round)
	}
	row.String("latex", best.Formula.LaTeX())
	row.String("sympy", best.Formula.SymPy())
	row.String("go", best.Formula.Go())
	cli.SetJSON(row, "inputs", best.Model.Inputs())
	cli.SetJSON(row, "table", entries)
	return out.Print(row)
}

func printPrediction(out *cli.Table, line int, y float64) error {
	row := out.NewRow()
	row.Int("line", line)
	if finite(y) {
		row.Raw("prediction", strconv.FormatFloat(y, 'g', -1, 64))
	}
	return out.Print(row)
}

// writeFiles saves the model and the plot. Those of a stopped search replace nothing.
func (p *program) writeFiles(stopped error, r *eql.Result, d, test *eql.Data) error {
	draw := func(w io.Writer) error {
		return plots.Write(w, r, d, &plots.Options{Format: p.plotFormat(), Test: test})
	}
	return errors.Join(p.modelFile.Save(stopped == nil, r.Best.Model.Save), p.plotFile.Save(stopped == nil, draw))
}
