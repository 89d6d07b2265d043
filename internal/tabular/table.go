package tabular

import (
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/internal/textio"
)

const (
	// MaxColumns bounds the cells in a row.
	MaxColumns = 1000
	// The layout is found from this much of a file.
	headLines, headBytes = textio.MaxTitleLines + 200, 1 << 20
)

// Options settles what a file leaves open. The zero value finds it all out.
type Options struct {
	Delimiter rune // ' ' stands for any run of blanks
	Header    Header
}

// Row is a row of data.
type Row struct {
	Line  int
	Cells []string
	// Gap is set if an empty line, a comment or a rule is right above the row.
	Gap bool
	// Repeat is the line of a repeat of the header right above the row, as in
	// files that have been joined, or else 0.
	Repeat int
}

// Table is a table whose layout is known and whose rows are still to be read.
type Table struct {
	Delimiter rune
	// Names has an entry for each column, which is "" where there is no name.
	Names []string
	// HeaderLine is 0 if there is no header.
	HeaderLine int
	// Certain is set for a header that cannot be a title or a comment with the
	// right number of words by chance.
	Certain bool
	// Titles counts the lines of text above the header or the data.
	Titles int
	// Notes tells what was passed over or assumed. It grows as rows are read.
	Notes []string

	scanner
	shape  shape
	header []string // as written
	ahead  []line   // the rest of the head
}

// Open reads the start of a table. Its errors, and those of [Table.Rows], are
// of type [*textio.Error].
func Open(in *textio.Input, opts Options) (*Table, error) {
	t := &Table{Delimiter: opts.Delimiter, scanner: scanner{in: in}}
	t.csv = csv.NewReader(&t.buffer)
	t.csv.FieldsPerRecord = -1
	head, err := t.readHead()
	if err != nil {
		return nil, err
	}
	if t.Delimiter == 0 {
		t.Delimiter = t.findDelimiter(head)
	}
	rows, err := t.splitAll(head, t.Delimiter)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, in.Failf(max(in.Ended, 1), "the file is empty")
	}
	return t, t.layOut(head, rows, opts.Header)
}

func (t *Table) readHead() (head []line, err error) {
	for rows, size := 0, 0; rows < headLines && size < headBytes; {
		l, err := t.scan()
		if textio.AtEOF(err) {
			break
		}
		if err != nil {
			return nil, err
		}
		if named := sepLine().FindStringSubmatch(l.text); named != nil && rows == 0 {
			t.Delimiter = rune(named[1][0])
			continue
		}
		head = append(head, l)
		if !l.comment {
			rows, size = rows+1, size+len(l.text)
		}
	}
	return head, nil
}

func (t *Table) layOut(head []line, rows []Row, mode Header) error {
	t.shape = usualShape(rows)
	first := t.firstData(rows)
	var comment line
	for _, l := range head {
		if l.comment && first < len(rows) && l.no < rows[first].Line {
			comment = l
		}
	}
	titles, body, err := t.takeHeader(rows, first, comment, mode)
	if err != nil {
		return err
	}
	for i, title := range rows[:titles] {
		isWord := func(cell string) bool { return cell != "" && !isValue(cell) }
		onlyValues := countFilled(title.Cells) > 1 && !slices.ContainsFunc(title.Cells, isWord)
		lacksCell := len(title.Cells) == len(t.shape)-1 && t.shape.tally(title.Cells).values > 0
		aboveBody := i == body-1 && body < len(rows)
		mayBeDamagedRow := aboveBody && (hasTwoNumbers(title) || lacksCell && !rows[body].Gap)
		if onlyValues || mayBeDamagedRow {
			return t.in.Failf(title.Line,
				"this row of numbers is not part of the table below it; if it is a title, start it with #")
		}
	}
	t.Titles = titles
	if titles > 0 && titles < len(rows) {
		t.note("passed over the text above line %d", rows[titles].Line)
	}
	if t.Names == nil && body < len(rows) {
		t.Names = make([]string, len(rows[body].Cells))
	}
	above := t.HeaderLine
	if body > 0 {
		above = max(above, rows[body-1].Line)
	}
	t.ahead = slices.DeleteFunc(head, func(l line) bool { return l.no <= above })
	return nil
}

func (t *Table) note(format string, line int) { t.Notes = append(t.Notes, fmt.Sprintf(format, line)) }

// Rows yields the rows, each with a cell for every entry of Names. An error ends
// the sequence.
func (t *Table) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for first := true; ; first = false {
			row, err := t.next(first)
			if textio.AtEOF(err) || !yield(row, err) || err != nil {
				return
			}
		}
	}
}

// next returns the next row of data, or io.EOF if only notes are left.
func (t *Table) next(first bool) (Row, error) {
	var note Row
	for repeat := 0; ; {
		row, err := t.nextRow()
		switch {
		case textio.AtEOF(err) && note.Line > 0:
			t.note("passed over the text from line %d on", note.Line)
			return Row{}, io.EOF
		case err != nil:
			return Row{}, err
		case t.header != nil && slices.Equal(filledPart(row.Cells), t.header):
			repeat, note = row.Line, Row{}
		case note.Line > 0 && row.Line-note.Line > textio.MaxTitleLines:
			return Row{}, t.in.Fail(row.Line, textio.OverLimit(textio.MaxTitleLines, "lines of text after a table"))
		case !first && t.isNote(row, note.Line > 0):
			if note.Line == 0 {
				note = row
			}
		case note.Line > 0:
			return Row{}, t.in.Failf(note.Line, "expected a row of numbers, found %s", t.quote(note))
		default:
			row.Repeat = repeat
			return t.complete(row)
		}
	}
}

// nextRow passes over comments, unless one may be a row with an odd label.
func (t *Table) nextRow() (row Row, err error) {
	for len(filledPart(row.Cells)) == 0 {
		var l line
		if len(t.ahead) > 0 {
			l, t.ahead = t.ahead[0], t.ahead[1:]
		} else if l, err = t.scan(); err != nil {
			return row, err
		}
		if !l.comment {
			if row, err = t.split(l, t.Delimiter); err != nil {
				return row, err
			}
			continue
		}
		if t.Delimiter != ' ' && strings.HasPrefix(string(t.shape), "-") && !strings.HasPrefix(trim(l.text), "# ") {
			if labelled, _ := t.split(l, t.Delimiter); t.shape.fits(labelled) && labelled.Cells[0] != "#" {
				return row, t.in.Failf(l.no,
					`ambiguous: this line may be a comment or a row; start a comment with "# ", or quote the label`)
			}
		}
	}
	return row, nil
}

// isNote reports prose below the data, such as pandas' "[5 rows x 4 columns]".
func (t *Table) isNote(row Row, afterNote bool) bool {
	// Right under labelled rows, a word alone is a row that lacks its numbers.
	apart := row.Gap || afterNote
	labelled := strings.HasPrefix(string(t.shape), "-")
	if t.shape == "" || labelled && !apart || !labelled && textio.StartsNumber([]byte(row.Cells[0])) {
		return false
	}
	n, filled := t.shape.tally(row.Cells), countFilled(row.Cells)
	sameWidth := filled == len(t.shape)
	switch {
	case n.missing > 0 || hasTwoNumbers(row):
		return false
	case n.values > 0:
		return t.Delimiter == ' ' && !sameWidth && 2*n.values < filled && filled > 3
	}
	return apart || !sameWidth
}

var twoNumbers = textio.NewPattern(`(^|[\s,;|(\[{])[-+]?[0-9][0-9.]*[\s,;|]+[-+]?[0-9][0-9.]*($|[\s,;|)\]}])`)

// hasTwoNumbers reports a line that may be a row in another notation.
func hasTwoNumbers(row Row) bool { return twoNumbers.MatchString(strings.Join(row.Cells, " ")) }

var summary = textio.NewPattern(`(?i)^(grand |sub-?)?(totals?|sum|mean|average):?$`)

// complete gives a row the table's width, and refuses one that is no row of data.
func (t *Table) complete(row Row) (Row, error) {
	width := len(t.Names)
	if len(filledPart(row.Cells)) > width || len(row.Cells) < min(width, t.shape.needed()) {
		model := "the first"
		if t.HeaderLine > 0 {
			model = fmt.Sprintf("the header on line %d", t.HeaderLine)
		}
		return row, t.in.Failf(row.Line, "ragged table: this row has %d cells, and %s has %d", len(row.Cells), model, width)
	}
	hasValue := t.shape == ""
	for _, cell := range row.Cells {
		hasValue = hasValue || textio.StartsNumber([]byte(cell)) || IsList(cell)
		if len(cell) > 2 && cell[0] > '9' && summary.MatchString(cell) {
			return row, t.in.Failf(row.Line, "%q marks a summary of the other rows; remove the row", cell)
		}
	}
	if !hasValue && countFilled(row.Cells) > 1 && t.shape.tally(row.Cells).missing == 0 {
		return row, t.in.Failf(row.Line, "this row holds no numbers: %s; remove a row of units, and start a title with #",
			t.quote(row))
	}
	row.Cells = append(row.Cells, make([]string, max(0, width-len(row.Cells)))...)[:width]
	return row, nil
}

func (t *Table) quote(row Row) string {
	return textio.Quote([]byte(strings.Join(filledPart(row.Cells), string(t.Delimiter))))
}
