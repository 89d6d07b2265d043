package polyfile

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/internal/textio"
)

// The kind of any other token is its one character.
const (
	tokenEnd    = 0
	tokenNumber = '0'
	tokenName   = 'a'
	tokenString = '"'
	// tokenLattice is the line with which Sage ends a list of points. Its text is M or N.
	tokenLattice = 'L'
)

type token struct {
	kind byte
	text []byte // valid until the next token is scanned
	no   int
}

func (t token) String() string {
	if t.kind == tokenEnd {
		return "the end of the file"
	}
	return textio.Quote(t.text)
}

// lexer cuts the notations of Python, Sage, Mathematica, JSON and TOPCOM into
// tokens. It scans a token only when asked, so a record is handed on before the
// text after it is waited for.
//
// It keeps the first error, its own or the parser's. From then on every token is
// tokenEnd, so the parser unwinds as it does at the end of a file.
type lexer struct {
	*reader
	rest   []byte
	no     int
	depth  int // of open brackets
	tok    token
	peeked bool
	err    error
}

const sageVertex = "A vertex at"

var (
	// Prompts and assignments, which may stand before a list.
	leadIn = textio.NewPattern(`^(sage:|>>>|julia>|(In|Out) ?\[[0-9]*\](:=|:|=)|[\pL_][\pL0-9_ ]*(:=|=|:))`)
	// Lines of a program or of its output that say nothing about the points.
	aside       = textio.NewPattern("^(import |from \\S+ import |```)")
	sageLattice = textio.NewPattern(`^in [0-9]+-d lattice [MN]\s*$`)
	// The name of a list whose rows are no points.
	notPointsName = textio.NewPattern(`(?i)^(ieqs|ineqs|inequalities|eqns|equations) *[:=]`)
)

// fail records an error at line no, unless there has been one before.
func (x *lexer) fail(no int, cause error) { x.err = cmp.Or(x.err, x.Fail(no, cause)) }

func (x *lexer) failf(no int, format string, args ...any) { x.fail(no, fmt.Errorf(format, args...)) }

func (x *lexer) peek() token {
	if x.err == nil && !x.peeked {
		x.err, x.peeked = x.scanToken(), true
	}
	if x.err != nil {
		return token{kind: tokenEnd}
	}
	return x.tok
}

func (x *lexer) take() token {
	t := x.peek()
	x.peeked = false
	return t
}

// accept takes the next token if it is of the given kind.
func (x *lexer) accept(kind byte) bool {
	x.peeked = x.peek().kind != kind
	return !x.peeked
}

// skipToToken passes over blanks and comments, and returns io.EOF if they are
// all that is left.
func (x *lexer) skipToToken() error {
	for inComment := false; ; {
		x.rest = textio.SkipSpace(x.rest)
		if len(x.rest) == 0 {
			l, err := x.Piece()
			if err != nil {
				return err
			}
			if l.Overlong && bytes.IndexByte(l.Text, '#') >= 0 {
				return x.Fail(l.No, textio.OverLimit(textio.MaxLineBytes, "bytes in a line with a comment"))
			}
			x.rest, x.no = l.Text, l.No
			continue
		}
		switch c := x.rest[0]; {
		case inComment:
			var closed bool
			_, x.rest, closed = bytes.Cut(x.rest, []byte("*)"))
			inComment = !closed
		case c == '(' && textio.HasPrefix(x.rest, "(*"):
			x.rest, inComment = x.rest[2:], true
		case c == '#', c == '/' && isLineComment(x.rest), c == '\\' && textio.IsBlank(x.rest[1:]):
			x.rest = nil
		case c == '.' && textio.HasPrefix(x.rest, "....:"): // Sage's continuation prompt
			x.rest = x.rest[5:]
		case c == 'A' && textio.HasPrefix(x.rest, sageVertex):
			x.rest = x.rest[len(sageVertex):]
		case x.depth == 0 && (isLetter(c) || c == '>' || c == '`'):
			head := x.rest[:min(len(x.rest), 80)]
			if textio.HasPrefix(head, "M(") || textio.HasPrefix(head, "N(") || sageLattice.Match(head) {
				return nil
			}
			// The patterns are slow, so they count for more against the limit.
			x.spentTokens += 1000
			if x.spentTokens > maxRecordTokens {
				return x.Fail(x.no, textio.OverLimit(maxRecordTokens/1000, "statements for one polytope"))
			}
			if notPointsName.Match(head) {
				return x.Failf(x.no, "the rows of %s are no points; give inequalities in cddlib's H-format",
					textio.Quote(head))
			}
			if aside.Match(head) {
				x.rest = nil
			} else if at := leadIn().FindIndex(head); at != nil {
				x.rest = x.rest[at[1]:]
			} else {
				return nil
			}
		default:
			return nil
		}
	}
}

// isLineComment tells a comment from Mathematica's "// Transpose".
func isLineComment(text []byte) bool {
	if !textio.HasPrefix(text, "//") {
		return false
	}
	word, _ := textio.CutField(text[2:])
	return !slices.Contains([]string{"Transpose", "Reverse", "Most", "Rest"}, strings.TrimSuffix(string(word), ";"))
}

func (x *lexer) scanToken() error {
	if err := x.skipToToken(); textio.AtEOF(err) {
		x.tok = token{kind: tokenEnd, no: x.no}
		return nil
	} else if err != nil {
		return err
	}
	x.spentTokens++
	if x.spentTokens > maxRecordTokens {
		return x.Fail(x.no, textio.OverLimit(maxRecordTokens, "numbers, brackets and commas for one polytope"))
	}
	text := x.rest
	kind, n := text[0], 1
	switch {
	case textio.StartsNumber(text):
		// All of "1-2" or "2*x" is one bad number, not two good ones.
		kind = tokenNumber
		for n < len(text) && !endsWord[text[n]] {
			n++
		}
	case x.depth == 0 && textio.HasPrefix(text, "in ") && sageLattice.Match(text):
		text = textio.Trim(text)
		x.tok, x.rest = token{tokenLattice, text[len(text)-1:], x.no}, nil
		return nil
	case isLetter(kind):
		kind = tokenName
		for n < len(text) && (isLetter(text[n]) || textio.IsDigit(text[n]) || text[n] == '.') {
			n++
		}
	case kind == '"' || kind == '\'':
		for ; n < len(text) && text[n] != kind; n++ {
			if text[n] == '\\' {
				n++
			}
		}
		if n >= len(text) {
			return x.Failf(x.no, "unclosed quotation %s", textio.Quote(text))
		}
		x.tok, x.rest = token{tokenString, text[1:n], x.no}, text[n+1:]
		return nil
	case closerOf(kind) != 0:
		x.depth++
		if x.depth > maxDepth {
			return x.Fail(x.no, textio.OverLimit(maxDepth, "nested brackets"))
		}
	case isCloser(kind):
		x.depth--
	case kind == 0:
		return x.Failf(x.no, "unexpected NUL byte")
	}
	x.tok, x.rest = token{kind, text[:n], x.no}, text[n:]
	return nil
}

var endsWord = [256]bool{
	' ': true, '\t': true, ',': true, ';': true, '#': true,
	'[': true, ']': true, '(': true, ')': true, '{': true, '}': true,
}

// closerOf returns the bracket that closes an opening one, and 0 for anything else.
func closerOf(kind byte) byte { return closers[kind] }

var closers = [256]byte{'[': ']', '(': ')', '{': '}'}

func isCloser(kind byte) bool { return kind == ']' || kind == ')' || kind == '}' }
