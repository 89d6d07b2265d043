package facets

import (
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/normalform/census"
	"github.com/facetwork/facetwork/normalform/census/facetparquet"
)

type export struct {
	format, path string
	write        func(io.Writer, iter.Seq2[census.Facet, error]) error
	file         *cli.File
}

// nameExports refuses before a long run what would fail after it, and the slip of
// giving a list of polytopes as the file to write.
func (p *program) nameExports() (err error) {
	p.Builtin = len(p.Args) == 0 && p.store == ""
	p.Uses(p.store)
	p.Uses(p.merge...)
	for _, e := range []export{{"csv", p.csv, census.WriteCSV, nil}, {"parquet", p.parquet, facetparquet.Write, nil}} {
		if e.file, err = p.NewFile("-"+e.format, e.path); err != nil {
			return err
		}
		if e.file.HoldsData() && !strings.EqualFold(filepath.Ext(e.path), "."+e.format) {
			return cli.UsageError(fmt.Sprintf("-%s %s exists, and is overwritten only if its name ends in .%[1]s", e.format, e.path))
		}
		if e.file != nil {
			p.exports = append(p.exports, e)
		}
	}
	return nil
}

// export writes the facets. Those of an unfinished census replace nothing.
func (p *program) export(facets iter.Seq2[census.Facet, error], complete bool) error {
	for _, e := range p.exports {
		write := e.file.WritePartial
		if complete {
			write = e.file.Write
		}
		if err := write(func(w io.Writer) error { return e.write(w, facets) }); err != nil {
			return err
		}
	}
	return nil
}
