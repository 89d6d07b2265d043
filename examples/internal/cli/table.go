package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

type column struct {
	key   string
	width int
}

// Table prints rows as they come, as a table or, with -json, as objects.
type Table struct {
	app     *App
	columns []column
	started bool
	// lacking counts the rows printed without some value.
	lacking int
}

// NewTable returns a table with the given columns. Each is a heading, which is also its
// JSON key, and perhaps a least width, as in "line:6". Values are aligned right, or left
// if the width is negative.
func (a *App) NewTable(columns ...string) *Table {
	t := &Table{app: a}
	for _, c := range columns {
		key, digits, _ := strings.Cut(c, ":")
		width, _ := strconv.Atoi(digits) // none is 0
		t.columns = append(t.columns, column{key, width})
	}
	return t
}

// Key returns a column without its width.
func Key(column string) string {
	key, _, _ := strings.Cut(column, ":")
	return key
}

// Row is one result. A value whose key is no column appears only in JSON; a
// column without a value shows as a dash. Rows may be filled concurrently.
type Row struct {
	table   *Table
	line    []byte
	cells   [][]byte
	omitted []error
}

// NewRow returns an empty row.
func (t *Table) NewRow() *Row {
	if t.app.JSON {
		return &Row{table: t, line: append(make([]byte, 0, 512), '{')}
	}
	return &Row{table: t, cells: make([][]byte, len(t.columns))}
}

// Append sets a value that appendTo writes in a form fit for both outputs.
func (r *Row) Append(key string, appendTo func([]byte) []byte) {
	if r.table.app.JSON {
		if len(r.line) > 1 {
			r.line = append(r.line, ',')
		}
		r.line = appendTo(append(append(append(r.line, '"'), key...), '"', ':'))
	} else if i := slices.IndexFunc(r.table.columns, func(c column) bool { return c.key == key }); i >= 0 {
		r.cells[i] = appendTo(nil)
	}
}

// Text sets a value by its AppendText method, which must write JSON and not fail.
func (r *Row) Text(key string, appendText func([]byte) ([]byte, error)) {
	r.Append(key, func(b []byte) []byte {
		b, _ = appendText(b)
		return b
	})
}

// Heading marks a row that is not like the others: in a table the word stands in
// the first column, and in JSON it is a key whose value is true.
func (r *Row) Heading(word string) {
	if r.table.app.JSON {
		r.Bool(word, true)
	} else {
		r.cells[0] = []byte(word)
	}
}

// Raw sets a value that is written already, in a form fit for both outputs.
func (r *Row) Raw(key, text string) {
	r.Append(key, func(b []byte) []byte { return append(b, text...) })
}

// Omit leaves out a value that is past a limit. Printing the row warns of the cause, and
// the run goes on.
func (r *Row) Omit(cause error) { r.omitted = append(r.omitted, cause) }

// Int sets an integer, which must be below 2^53.
func (r *Row) Int(key string, v int) {
	r.Append(key, func(b []byte) []byte { return strconv.AppendInt(b, int64(v), 10) })
}

// Bool sets a truth value.
func (r *Row) Bool(key string, v bool) {
	r.Append(key, func(b []byte) []byte { return strconv.AppendBool(b, v) })
}

// String sets a text.
func (r *Row) String(key, v string) {
	r.Append(key, func(b []byte) []byte {
		if !r.table.app.JSON {
			return append(b, v...)
		}
		if strings.ContainsFunc(v, func(c rune) bool { return c < ' ' || c > '~' || c == '"' || c == '\\' }) {
			quoted, _ := json.Marshal(v) // cannot fail on a string
			return append(b, quoted...)
		}
		return append(append(append(b, '"'), v...), '"')
	})
}

// Float sets a number: in full in JSON, and in the table rounded to the given
// decimals by round, so that a bound can be rounded outwards. A number that is
// not finite is left out.
func (r *Row) Float(key string, v float64, decimals int, round func(float64) float64) {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return
	}
	r.Append(key, func(b []byte) []byte {
		if r.table.app.JSON {
			return strconv.AppendFloat(b, v, 'g', -1, 64)
		}
		scale := math.Pow10(decimals)
		return strconv.AppendFloat(b, round(v*scale)/scale, 'f', decimals, 64)
	})
}

// SetJSON sets a list or an object, or omits one that JSON cannot hold.
func SetJSON[T any](r *Row, key string, v T) {
	if text, err := json.Marshal(v); err != nil {
		r.Omit(fmt.Errorf("%s is left out: %w", key, err))
	} else {
		r.Raw(key, string(text))
	}
}

// Big sets an integer of any size, as a decimal string. Nil is left out.
func (r *Row) Big(key string, v *big.Int) {
	if v != nil {
		r.String(key, v.String())
	}
}

// Err returns the error of a run that was done but for the values omitted, or nil.
func (t *Table) Err() error {
	switch t.lacking {
	case 0:
		return nil
	case 1:
		return errors.New("1 row lacks a value")
	}
	return fmt.Errorf("%d rows lack a value", t.lacking)
}

// Print writes a row, after the headings if it is the table's first. A nil row
// is skipped. The output keeps its first error, which ends the program with status 1.
func (t *Table) Print(r *Row) error {
	if r == nil {
		return nil
	}
	for _, cause := range r.omitted {
		t.app.Warn(cause.Error())
	}
	t.lacking += min(len(r.omitted), 1)
	if t.app.JSON {
		_, err := t.app.Out.Write(append(r.line, '}', '\n'))
		return err
	}
	var text []byte
	if !t.started {
		headings := make([][]byte, len(t.columns))
		for i, c := range t.columns {
			headings[i] = []byte(c.key)
		}
		text, t.started = t.appendLine(text, headings), true
	}
	_, err := t.app.Out.Write(t.appendLine(text, r.cells))
	return err
}

func (t *Table) appendLine(line []byte, cells [][]byte) []byte {
	for i, c := range t.columns {
		cell := cells[i]
		if len(cell) == 0 {
			cell = []byte("-")
		}
		padding := bytes.Repeat([]byte(" "), max(0, max(c.width, -c.width, len(c.key))-len(cell)))
		if c.width < 0 {
			cell, padding = padding, cell
		}
		line = append(append(append(line, padding...), cell...), "  "...)
	}
	return append(bytes.TrimRight(line, " "), '\n')
}
