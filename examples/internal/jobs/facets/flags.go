package facets

import (
	"errors"
	"io"
	"iter"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio/files"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/normalform/census"
	"github.com/facetwork/facetwork/normalform/census/facetparquet"
)

type flags struct {
	csv, parquet string

	top          int
	containing   *normalform.Form
	each, shards bool

	store       string
	merge       []string
	remove      []int
	commitEvery int
}

func (p *program) define() {
	f := p.Flags
	f.StringVar(&p.csv, "csv", "", "write the distinct facets to this CSV `file` (- is standard output)")
	f.StringVar(&p.parquet, "parquet", "", "write the distinct facets to this Parquet `file`")
	f.Func("top", "list the `n` most common facets", func(v string) (err error) {
		p.top, err = positive(v)
		return err
	})
	f.Func("containing", "list the polytopes that have the facet with these `vertices`, "+
		"such as [[0,0,0],[1,0,0],[0,1,0],[0,0,1]]", func(v string) error {
		form, err := census.ParseFacet(v)
		p.containing = &form
		return err
	})
	f.BoolVar(&p.each, "each", false, "list each polytope's h11 and its facets, with their multiplicities")
	f.StringVar(&p.store, "store", "", "keep the census in this `file`")
	f.BoolVar(&p.shards, "shards", false, "list the inputs that the store has counted")
	f.Func("merge", "add the shards of this other `store`; may be repeated", func(v string) error {
		p.merge = append(p.merge, v)
		return nil
	})
	f.Func("remove", "take the shard with this `number` out of the store; may be repeated", func(v string) error {
		id, err := positive(v)
		p.remove = append(p.remove, id)
		return err
	})
	f.Func("commit-every", "commit to the store after at most `n` records (default 131072)", func(v string) (err error) {
		p.commitEvery, err = positive(v)
		return err
	})
}

func positive(v string) (int, error) {
	n, err := strconv.Atoi(v)
	if err != nil || n < 1 {
		return 0, errors.New("want a whole number from 1 up")
	}
	return n, nil
}

// listings counts the outputs that take the place of the summary.
func (f *flags) listings() int {
	return cli.Count(f.top > 0, f.containing != nil, f.each, f.shards, f.csv == "-", f.parquet == "-")
}

func (f *flags) wantsSummary() bool { return f.listings() == 0 }

func (p *program) check() error {
	switch {
	case p.listings() > 1:
		return cli.UsageError("only one of -top, -containing, -each, -shards and an export to - can use standard output")
	case p.store == "" && (p.shards || len(p.merge)+len(p.remove)+p.commitEvery > 0):
		return cli.UsageError("-shards, -merge, -remove and -commit-every need -store")
	case p.store != "" && p.each:
		return cli.UsageError("-each describes the input as it is read, and does not go with -store")
	case p.store != "" && len(p.Args) == 0 && p.source.Filter != lattice.Filter{}:
		return cli.UsageError("filters choose among the polytopes of input files, not among those in a store")
	}
	return p.nameExports()
}

type export struct {
	format, path string
	write        func(io.Writer, iter.Seq2[census.Facet, error]) error
	file         *files.File
}

// nameExports refuses before a long run what would fail after it, and the slip of
// giving a list of polytopes as the file to write.
func (p *program) nameExports() (err error) {
	p.Builtin = len(p.Args) == 0 && p.store == ""
	p.Uses(p.store)
	p.Uses(p.merge...)
	formats := []export{{"csv", p.csv, census.WriteCSV, nil}, {"parquet", p.parquet, facetparquet.Write, nil}}
	for _, e := range formats {
		if e.file, err = p.NewFile("-"+e.format, e.path); err != nil {
			return err
		}
		if e.file.HoldsData() && !strings.EqualFold(filepath.Ext(e.path), "."+e.format) {
			return cli.Usagef("-%s %s exists, and is overwritten only if its name ends in .%[1]s", e.format, e.path)
		}
		if e.file != nil {
			p.exports = append(p.exports, e)
		}
	}
	return nil
}
