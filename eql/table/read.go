package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/facetwork/facetwork/internal/tabular"
	"github.com/facetwork/facetwork/internal/textio"
)

// Limits on a file.
const (
	MaxBytes   = 256 << 20           // after decompression
	MaxLine    = textio.MaxLineBytes // bytes
	MaxColumns = tabular.MaxColumns
	MaxCells   = 20_000_000
)

// Read reads a table.
func Read(r io.Reader, opts *Options) (*Table, error) {
	o := cmp.Or(opts, new(Options))
	if o.Decimal != 0 && o.Decimal != '.' && o.Decimal != ',' {
		return nil, fmt.Errorf("the decimal mark must be a point or a comma, not %q", o.Decimal)
	}
	in, err := textio.NewInput(r, "")
	if err != nil {
		return nil, err
	}
	t := &Table{decimal: byte(o.Decimal)}
	t.file, err = tabular.Open(in, tabular.Options{Delimiter: o.Delimiter, Header: o.Header})
	if errors.Is(err, tabular.ErrHeader) {
		err = fmt.Errorf("%w; %w", err, ErrHeader)
	}
	if err == nil {
		err = t.readRows(in)
	}
	if err == nil && t.file.HeaderLine == 0 {
		err = t.numberColumns(o.Header)
	}
	if err == nil {
		err = t.nameColumns()
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Table) readRows(in *textio.Input) error {
	size := 0
	for row, err := range t.file.Rows() {
		if err != nil {
			return err
		}
		size += in.EndRecord()
		t.rows = append(t.rows, row)
		if size > MaxBytes {
			return in.Fail(row.Line, textio.OverLimit(MaxBytes, "bytes in one table"))
		}
		if len(t.rows)*len(row.Cells) > MaxCells {
			return in.Fail(row.Line, textio.OverLimit(MaxCells, "cells in one table"))
		}
	}
	if len(t.rows) == 0 {
		return errors.New("the table has no rows below its header")
	}
	t.Notes = t.file.Notes
	return nil
}

// filledAt returns the first row that has something in column j, or -1.
func (t *Table) filledAt(j int) int {
	return slices.IndexFunc(t.rows, func(row tabular.Row) bool { return row.Cells[j] != "" })
}

// numberColumns names the columns of a table without a header x1, x2 and so on.
func (t *Table) numberColumns(mode Header) error {
	first, count := t.rows[0], 0
	for j := range t.file.Names {
		if t.filledAt(j) >= 0 {
			count++
			t.file.Names[j] = "x" + strconv.Itoa(count)
		}
	}
	if mode != HeaderAuto {
		return nil
	}
	isWord := func(cell string) bool { return !tabular.IsNumber(cell) && !tabular.IsMissing(cell) }
	switch {
	case slices.ContainsFunc(first.Cells, isWord): // as in "dose,0.5,1"
		return fmt.Errorf("line %d: %w; %w", first.Line, tabular.ErrHeader, ErrHeader)
	case t.file.Titles > 0 && t.file.Delimiter == ',' && count == 2:
		return fmt.Errorf("line %d may hold two numbers, or one with a decimal comma under its name; %w",
			first.Line, ErrHeader)
	}
	t.Notes = append(t.Notes, fmt.Sprintf("line %d holds data, so the columns are named x1, x2 and so on", first.Line))
	return nil
}

// nameColumns keeps the columns that have names. Only row labels may be without.
func (t *Table) nameColumns() error {
	names, line := t.file.Names, t.file.HeaderLine
	for j, name := range names {
		name = tidy(name)
		switch at := t.filledAt(j); {
		case strings.ContainsRune(name, utf8.RuneError):
			return fmt.Errorf("line %d: the name %.40q is not UTF-8; save the file as CSV in UTF-8", line, name)
		case slices.Contains(t.Names(), name):
			return fmt.Errorf("line %d: two columns are named %.40q", line, name)
		case name != "":
			t.columns = append(t.columns, column{name, j})
		case at < 0:
		case len(t.columns) == 0 && j+1 < len(names) && names[j+1] != "":
			t.Notes = append(t.Notes, fmt.Sprintf("column %d has no name, and is taken for row labels", j+1))
		default:
			row := t.rows[at]
			return fmt.Errorf("line %d: %.40q is in column %d, which has no name", row.Line, row.Cells[j], j+1)
		}
	}
	if len(t.columns) == 0 {
		return errors.New("no column has a name")
	}
	return nil
}
