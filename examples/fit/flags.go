package main

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/eql/plots"
	"github.com/facetwork/facetwork/eql/table"
	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/lattice/polyio/files"
)

type program struct {
	*cli.App
	target, inputs, ignore         string
	test, save, plot, model, start string
	search                         eql.SearchOptions
	format                         table.Options
	modelFile, plotFile            *files.File
}

func newProgram(app *cli.App) *program {
	p, f := &program{App: app}, app.Flags
	f.StringVar(&p.target, "target", "", "`name` of the column to predict (default: the last)")
	f.StringVar(&p.inputs, "inputs", "", "`names` of the columns to use, with commas between (default: all others)")
	f.StringVar(&p.ignore, "ignore", "", "`names` of columns not to use")
	f.StringVar(&p.test, "test", "", "measure the chosen formula on this `file`, which has no part in choosing it")
	f.StringVar(&p.save, "save", "", "write the model to this `file`")
	f.StringVar(&p.plot, "plot", "", "draw the fit in this .png, .svg or .pdf `file`")
	f.StringVar(&p.model, "model", "", "predict with the model in this `file`; with no input, print its formula")
	f.StringVar(&p.start, "start", "", "build on the model in this `file`")
	f.IntVar(&p.search.Restarts, "restarts", 0, "most networks to train, and formulas to grow (default 64)")
	f.IntVar(&p.search.MaxSize, "max-size", 0, "largest size of a formula (default 60)")
	f.Func("functions", "`names` of the functions allowed besides sums and products, or none "+
		"(default sin,div,exp,log,sqrt,tanh,arcsin,arctan; also arccos, sigmoid, relu)", p.setUnits)
	f.Func("units", "the SI unit of every column, as a `list` such as force=N,mass=kg,ratio=1", p.setDimensions)
	const found = " (default: found from the file)"
	cli.Choice(f, "delimiter", "what separates cells: comma, semicolon, tab, bar or space"+found, &p.format.Delimiter,
		map[string]rune{"comma": ',', ",": ',', "semicolon": ';', ";": ';', "tab": '\t', "bar": '|', "|": '|', "space": ' '})
	cli.Choice(f, "decimal", "the decimal mark: point or comma"+found, &p.format.Decimal,
		map[string]rune{"point": '.', ".": '.', "comma": ',', ",": ','})
	cli.Choice(f, "header", "whether the first row holds names: yes or no"+found, &p.format.Header,
		map[string]table.Header{"yes": table.HeaderYes, "no": table.HeaderNo})
	return p
}

func (p *program) setUnits(list string) error {
	p.search.Units = []*eql.Unit{}
	if list == "none" {
		return nil
	}
	units := eql.BuiltinUnits()
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(units, func(u *eql.Unit) bool { return u.Name == strings.TrimSpace(name) })
		if i < 0 {
			return fmt.Errorf("there is no function %q", name)
		}
		p.search.Units = append(p.search.Units, units[i])
	}
	return nil
}

func (p *program) setDimensions(list string) error {
	if p.search.Dimensions == nil {
		p.search.Dimensions = map[string]eql.Dimension{}
	}
	for item := range strings.SplitSeq(list, ",") {
		name, unit, ok := strings.Cut(item, "=")
		name = strings.TrimSpace(name)
		if _, repeated := p.search.Dimensions[name]; !ok || repeated {
			return fmt.Errorf("%q must be NAME=UNIT, for a column not named before", item)
		}
		d, err := eql.ParseDimension(unit)
		if err != nil {
			return err
		}
		p.search.Dimensions[name] = d
	}
	return nil
}

func (p *program) plotFormat() string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(p.plot), "."))
}

var learningFlags = []string{
	"target", "inputs", "ignore", "save", "plot", "start", "restarts", "max-size", "functions", "units",
}

func (p *program) checkFlags() error {
	var learning string
	p.Flags.Visit(func(f *flag.Flag) {
		if slices.Contains(learningFlags, f.Name) {
			learning = f.Name
		}
	})
	switch {
	case p.model != "" && learning != "":
		return cli.UsageError("-" + learning + " is for learning, and does not go with -model")
	case p.model != "" && p.test != "" && len(p.Args) > 0:
		return cli.UsageError("with -model, give either -test or files to predict")
	case p.start != "" && p.search.Dimensions != nil:
		return cli.UsageError("-start does not go with -units")
	case len(p.Args) > 1 && p.save+p.plot != "":
		return cli.UsageError("-save and -plot take one input file")
	case p.search.Restarts < 0 || p.search.MaxSize < 0:
		return cli.UsageError("-restarts and -max-size must not be negative")
	case p.plot != "" && !slices.Contains(plots.Formats(), p.plotFormat()):
		return cli.UsageError("the name after -plot must end in .png, .svg or .pdf")
	}
	err := p.nameFiles()
	if err == nil && p.start != "" {
		p.search.Start, err = loadModel(p.start)
	}
	return err
}

// nameFiles finds a bad destination before the search. The model of -start may be
// improved in place, so only -plot is kept from it.
func (p *program) nameFiles() (err error) {
	p.Builtin = len(p.Args) == 0
	p.Uses(p.test)
	if p.modelFile, err = p.NewFile("-save", p.save); err != nil {
		return err
	}
	if p.modelFile.HoldsData() {
		if _, err := loadModel(p.save); err != nil {
			return cli.Usagef("-save would overwrite %s, which is not a model that fit can read", p.save)
		}
	}
	p.Uses(p.start)
	p.plotFile, err = p.NewFile("-plot", p.plot)
	return err
}
