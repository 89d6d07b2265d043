package textio

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unicode"

	"github.com/klauspost/compress/gzip"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bufferSize = 64 << 10

// Line is a line of text without its end. The text is valid until the input is
// next read, unless the line has been kept.
type Line struct {
	Text     []byte
	No       int
	Unended  bool // the file stops here without a line end
	Overlong bool // this is a piece of a line past MaxLineBytes
}

// Keep returns a copy that outlives the next read.
func (l Line) Keep() Line {
	l.Text = bytes.Clone(l.Text)
	return l
}

// Input cuts a file into lines, with lookahead, and meters the text that goes
// by between one record and the next.
type Input struct {
	Name    string
	src     io.Reader
	gzipped bool
	err     error // of src, due once buf is used up

	buf     []byte
	pos     int
	afterCR bool
	Ended   int    // lines ended so far
	ahead   []Line // looked at or put back, and due before buf

	// SpentBytes and spentLines count from the end of the last record.
	SpentBytes, spentLines int
}

// NewInput undoes gzip and the encoding that a byte-order mark names.
func NewInput(r io.Reader, name string) (*Input, error) {
	in := &Input{Name: name, buf: make([]byte, 0, 4096)}
	raw := bufio.NewReaderSize(r, bufferSize)
	magic, err := raw.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, in.Fail(0, err)
	}
	r = raw
	switch {
	case string(magic) == "PAR1":
		return nil, in.Fail(0, ErrParquet)
	case bytes.HasPrefix(magic, []byte{0x1f, 0x8b}):
		in.gzipped = true
		if r, err = gzip.NewReader(raw); err != nil {
			return nil, in.readFault(err)
		}
	}
	in.src = transform.NewReader(r, textunicode.BOMOverride(transform.Nop))
	return in, nil
}

// Fail returns an [*Error] at line no.
func (in *Input) Fail(no int, cause error) error {
	return &Error{File: in.Name, Line: no, Err: cause}
}

// Failf is Fail with a formatted cause.
func (in *Input) Failf(no int, format string, args ...any) error {
	return in.Fail(no, fmt.Errorf(format, args...))
}

func (in *Input) readFault(err error) error {
	if in.gzipped {
		err = fmt.Errorf("damaged or cut-off gzip data: %w", err)
	}
	return in.Fail(in.Ended+1, err)
}

// Next returns the next whole line, or io.EOF.
func (in *Input) Next() (Line, error) {
	l, err := in.Piece()
	if l.Overlong {
		return Line{}, in.Fail(l.No, OverLimit(MaxLineBytes, "bytes in one line"))
	}
	return l, err
}

// NextData returns the next line that has more than blanks and a comment,
// without the comment.
func (in *Input) NextData() (Line, error) {
	for {
		l, err := in.Next()
		if err != nil {
			return l, err
		}
		if l.Text = Uncomment(l.Text); !IsBlank(l.Text) {
			return l, nil
		}
	}
}

// Piece is Next for a reader that can take a long line in pieces.
func (in *Input) Piece() (Line, error) {
	if len(in.ahead) > 0 {
		l := in.ahead[0]
		in.ahead = in.ahead[1:]
		return l, nil
	}
	return in.scan()
}

// PutBack makes these the next lines.
func (in *Input) PutBack(lines ...Line) {
	kept := make([]Line, len(lines), len(lines)+len(in.ahead))
	for i, l := range lines {
		kept[i] = l.Keep()
	}
	in.ahead = append(kept, in.ahead...)
}

// CheckText refuses a line of a binary file.
func (in *Input) CheckText(l Line) error {
	if bytes.IndexByte(l.Text, 0) >= 0 {
		return in.Failf(l.No, "not a text file in UTF-8, or in UTF-16 with a byte-order mark")
	}
	return nil
}

// EndRecord starts the metering of text afresh, and returns the bytes spent.
func (in *Input) EndRecord() int {
	spent := in.SpentBytes
	in.SpentBytes, in.spentLines = 0, 0
	return spent
}

// PeekData returns what the next n calls of NextData would, and fewer at the
// end of the file or before a fault, which is left for Next to find.
func (in *Input) PeekData(n int) []Line {
	var lines []Line
	for i := 0; len(lines) < n; i++ {
		if i == len(in.ahead) {
			l, err := in.scan()
			if err != nil {
				break
			}
			// One line stands for a run of empty ones, so that the run costs no memory.
			if i > 0 && IsBlank(Uncomment(l.Text)) && IsBlank(Uncomment(in.ahead[i-1].Text)) && !l.Overlong {
				i--
				continue
			}
			in.ahead = append(in.ahead, l.Keep())
		}
		l := in.ahead[i]
		if l.Text = Uncomment(l.Text); !IsBlank(l.Text) {
			lines = append(lines, l)
		}
	}
	return lines
}

// scan takes a line from src. Its errors repeat on every later call.
func (in *Input) scan() (Line, error) {
	l := Line{No: in.Ended + 1}
	switch {
	case in.SpentBytes > MaxRecordBytes:
		return Line{}, in.Fail(l.No, OverLimit(MaxRecordBytes, "bytes of text for one polytope or row"))
	case in.spentLines > maxRecordLines:
		return Line{}, in.Fail(l.No, OverLimit(maxRecordLines, "lines for one polytope or row"))
	}
	for searched := 0; ; in.fill() {
		if in.afterCR && in.pos < len(in.buf) {
			if in.buf[in.pos] == '\n' {
				in.pos++
			}
			in.afterCR = false
		}
		rest := in.buf[in.pos:]
		if i := lineEnd(rest, searched); i >= 0 {
			l.Text, in.afterCR = rest[:i], rest[i] == '\r'
			in.pos++
			in.Ended++
			break
		}
		searched = len(rest)
		if len(rest) > MaxLineBytes {
			// No token of a list runs on past "],".
			l.Text, l.Overlong = rest[:bytes.LastIndex(rest, []byte("],"))+1], true
			if len(l.Text) == 0 {
				return Line{}, in.Fail(l.No, OverLimit(MaxLineBytes, "bytes in one line"))
			}
			break
		}
		if in.err == nil {
			continue
		}
		if !errors.Is(in.err, io.EOF) {
			return Line{}, in.readFault(in.err)
		}
		if len(rest) == 0 {
			return Line{}, io.EOF
		}
		l.Text, l.Unended = rest, true
		break
	}
	in.pos += len(l.Text)
	in.SpentBytes += len(l.Text) + 1
	in.spentLines++
	if !isASCII(l.Text) {
		l.Text = bytes.Map(PlainRune, l.Text)
	}
	return l, nil
}

func (in *Input) fill() {
	if in.pos > 0 {
		in.buf = in.buf[:copy(in.buf, in.buf[in.pos:])]
		in.pos = 0
	}
	if n := len(in.buf); n == cap(in.buf) {
		in.buf = append(make([]byte, 0, min(2*n, MaxLineBytes+1)), in.buf...)
	}
	var n int
	n, in.err = in.src.Read(in.buf[len(in.buf):cap(in.buf)])
	in.buf = in.buf[:len(in.buf)+n]
}

// lineEnd finds the first CR or LF at or after from. It looks in windows so
// that the search for the one a file does not use stays short.
func lineEnd(text []byte, from int) int {
	for ; from < len(text); from += 256 {
		window := text[from:min(from+256, len(text))]
		lf := bytes.IndexByte(window, '\n')
		if lf >= 0 {
			window = window[:lf]
		}
		if cr := bytes.IndexByte(window, '\r'); cr >= 0 {
			return from + cr
		}
		if lf >= 0 {
			return from + lf
		}
	}
	return -1
}

func isASCII(text []byte) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	for _, c := range text {
		all |= uint64(c)
	}
	return all&0x8080808080808080 == 0
}

// PlainRune undoes what typesetting does to numbers copied from a paper, a web
// page or a word processor.
func PlainRune(c rune) rune {
	switch {
	case c <= unicode.MaxASCII:
		return c
	case c == '−' || '‐' <= c && c <= '—':
		return '-'
	case c == '‘' || c == '’':
		return '\''
	case c == '“' || c == '”':
		return '"'
	case '！' <= c && c <= '～': // full-width forms
		return c - '！' + '!'
	case c == '\ufeff' || c == '\u2060' || '\u200b' <= c && c <= '\u200f' || '\u202a' <= c && c <= '\u202e':
		return -1 // invisible, like the byte-order marks inside joined files
	case unicode.IsSpace(c):
		return ' '
	}
	return c
}

// AtEOF tells the plain end of the input from a fault that wraps io.EOF.
func AtEOF(err error) bool {
	return err == io.EOF //nolint:errorlint // A wrapped one is a fault.
}

// SourceErr returns the error, or io.EOF, that the source has ended with, if it
// has. Lines before it may still be unread.
func (in *Input) SourceErr() error { return in.err }
