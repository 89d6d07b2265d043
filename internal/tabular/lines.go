package tabular

import (
	"bytes"
	"encoding/csv"
	"errors"
	"strings"

	"github.com/facetwork/facetwork/internal/textio"
)

// line is the text of one row, or a comment.
type line struct {
	text    string
	no      int
	gap     bool // an empty line, a comment or a rule is right above it
	comment bool
	joined  bool // a quoted cell in it holds line ends
}

// scanner cuts a file into lines, and those into cells.
type scanner struct {
	in     *textio.Input
	ended  int // the last line of the row before
	buffer bytes.Buffer
	csv    *csv.Reader // reads the buffer
}

// scan returns the next line that is not empty or a rule.
func (s *scanner) scan() (line, error) {
	l, err := s.in.Next()
	for err == nil && isRule(l.Text) {
		l, err = s.in.Next()
	}
	if err != nil {
		return line{}, err
	}
	if err := s.in.CheckText(l); err != nil {
		return line{}, err
	}
	row := line{no: l.No, gap: l.No > s.ended+1, comment: textio.IsComment(l.Text)}
	row.joined = !row.comment && opensCell(textio.Uncomment(l.Text))
	if row.joined {
		l = l.Keep()
	}
	for open := row.joined; open; {
		more, err := s.in.Next()
		if textio.AtEOF(err) {
			err = s.in.Failf(row.no, "a quotation is never closed")
		}
		if err != nil {
			return line{}, err
		}
		l.Text, l.No = append(append(l.Text, ' '), more.Text...), more.No
		open = bytes.Count(more.Text, []byte(`"`))%2 == 0
	}
	if !row.comment {
		s.ended = l.No
	}
	row.text = string(l.Text)
	return row, nil
}

// isRule is [textio.IsRule] less the rows in which dashes stand for missing values.
func isRule(text []byte) bool {
	if !textio.IsRule(text) {
		return false
	}
	text = bytes.TrimRight(text, ",; \t")
	drawn := bytes.ContainsAny(text, "|+`") || bytes.Contains(text, []byte("--")) && !bytes.ContainsAny(text, ",;")
	return drawn || !bytes.Contains(text, []byte("-"))
}

// opensCell reports a line that ends inside a quoted cell.
func opensCell(text []byte) bool {
	if bytes.Count(text, []byte(`"`))%2 == 0 {
		return false
	}
	text = bytes.ReplaceAll(text, []byte(`""`), nil)
	i := bytes.LastIndexByte(text, '"')
	return i == 0 || strings.IndexByte(",;\t", text[i-1]) >= 0
}

// split returns the cells of a line, trimmed. The delimiter ' ' stands for any
// run of blanks.
func (s *scanner) split(l line, delimiter rune) (Row, error) {
	row := Row{Line: l.no, Gap: l.gap}
	text := uncomment(l.text, delimiter)
	if delimiter != ';' {
		text = strings.TrimRight(text, "; ")
	}
	if delimiter == ' ' {
		text = trim(strings.ReplaceAll(text, "\t", " "))
	}
	if text == "" {
		return row, nil
	}
	tooWide := func() error { return s.in.Fail(l.no, textio.OverLimit(MaxColumns, "columns")) }
	if delimiter != ' ' && strings.Count(text, string(delimiter)) > 1<<20 { // before encoding/csv stores them all
		return row, tooWide()
	}
	s.buffer.WriteString(text)
	s.buffer.WriteByte('\n')
	// A stray quotation mark is text, unless it would swallow other lines.
	s.csv.Comma, s.csv.TrimLeadingSpace, s.csv.LazyQuotes = delimiter, delimiter != '\t', !l.joined
	cells, err := s.csv.Read()
	if parse, ok := errors.AsType[*csv.ParseError](err); ok {
		err = parse.Err // without a line number of its own
	}
	if err != nil {
		return row, s.in.Fail(l.no, err)
	}
	for j, cell := range cells {
		cells[j] = trim(cell)
		if strings.HasPrefix(cells[j], "'") && IsNumber(strings.Trim(cells[j], "'")) { // a spreadsheet's mark for text
			cells[j] = strings.Trim(cells[j], "'")
		}
	}
	if len(filledPart(cells)) > MaxColumns {
		return row, tooWide()
	}
	row.Cells = cells
	return row, nil
}

var remark = textio.NewPattern(`[ \t]#( |$)|[0-9][,;]?[ \t]+#`)

// uncomment drops a comment at the end of a row, but not the # of "vertex #1".
func uncomment(text string, delimiter rune) string {
	if !strings.Contains(text, "#") {
		return text
	}
	before := string(textio.Uncomment([]byte(text)))
	afterCells := strings.ContainsRune(before, delimiter) || IsNumber(trim(before))
	isRemark := delimiter == ' ' || afterCells && remark.MatchString(text[:min(len(before)+2, len(text))])
	if isRemark && strings.Count(before, `"`)%2 == 0 {
		return before
	}
	return text
}

func trim(s string) string { return strings.TrimFunc(s, func(r rune) bool { return r <= ' ' }) }

// filledPart drops the empty cells at the end.
func filledPart(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}
