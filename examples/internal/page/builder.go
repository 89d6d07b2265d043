package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/facetwork/facetwork/examples/internal/chart"
	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/lattice/polyio/files"
)

// A Builder makes a report a section at a time.
type Builder struct {
	Report Report
	// Section is the one being filled.
	Section *Section
	// drawing is the first error of a figure.
	drawing error
}

// A Part is a section to be made.
type Part struct {
	Title string
	Fill  func(context.Context) error
}

// Fill makes the parts in order, and tells progress, if not nil, of each. After an
// error, the report has the sections finished before it and says why it is short.
func (b *Builder) Fill(ctx context.Context, progress func(done, total int64), parts []Part) error {
	for i, part := range parts {
		b.Section = &Section{Title: part.Title}
		if err := cmp.Or(part.Fill(ctx), b.drawing); err != nil {
			err = cmp.Or(context.Cause(ctx), err)
			b.Report.Incomplete = err.Error()
			return err
		}
		b.Report.Sections = append(b.Report.Sections, b.Section)
		if progress != nil {
			progress(int64(i+1), int64(len(parts)))
		}
	}
	return nil
}

// Headline adds a main result.
func (b *Builder) Headline(quantity, paper, ours string) {
	b.Report.Headlines = append(b.Report.Headlines, Headline{quantity, paper, ours})
}

// Figure adds panels, side by side and of the given height, to the section.
func (b *Builder) Figure(name, caption string, centimetres float64, panels ...*chart.Panel) {
	png, err := chart.PNG(centimetres, panels...)
	b.Section.Add(name, caption).PNG = png
	if err != nil && b.drawing == nil {
		b.drawing = fmt.Errorf("%s: %w", name, err)
	}
}

// Publish writes the page to a file and prints the headlines. A report that is
// incomplete leaves an earlier page as it is.
func (r *Report) Publish(app *cli.App, file *files.File) error {
	if len(r.Sections) == 0 {
		return nil
	}
	html, err := r.HTML()
	if err != nil {
		return err
	}
	if err := file.Save(r.Incomplete == "", files.Bytes(html)); err != nil {
		return err
	}
	table := app.NewTable("quantity:-62", "paper:-16", "ours:-1")
	for _, h := range r.Headlines {
		row := table.NewRow()
		row.String("quantity", h.Quantity)
		row.String("paper", h.Paper)
		row.String("ours", h.Ours)
		err = errors.Join(err, table.Print(row))
	}
	err = errors.Join(err, app.Out.Flush())
	if file != nil {
		app.Warn("wrote " + file.Name())
	}
	return err
}
