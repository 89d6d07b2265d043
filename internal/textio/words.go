package textio

import (
	"bytes"
	"strconv"
)

// IsDigit reports a decimal digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsSpace counts the end-of-file mark of DOS as a blank.
func IsSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == 0x1a }

// SkipSpace drops the blanks at the start.
func SkipSpace(text []byte) []byte {
	for len(text) > 0 && IsSpace(text[0]) {
		text = text[1:]
	}
	return text
}

// Trim drops the blanks at both ends.
func Trim(text []byte) []byte {
	for len(text) > 0 && IsSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return SkipSpace(text)
}

// IsBlank reports text that has only blanks.
func IsBlank(text []byte) bool { return len(SkipSpace(text)) == 0 }

// HasPrefix is bytes.HasPrefix for a string.
func HasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// Uncomment drops a comment from a # that starts a word. Spreadsheets' error
// values, such as #N/A and #REF!, are no comments: they stand for lost data.
func Uncomment(text []byte) []byte {
	i := bytes.IndexByte(text, '#')
	if i < 0 || i > 0 && !IsSpace(text[i-1]) {
		return text
	}
	for _, lost := range [...]string{"N/A", "REF!", "VALUE!", "DIV/0!", "NAME?", "NUM!"} {
		if HasPrefix(text[i+1:], lost) {
			return text
		}
	}
	return text[:i]
}

// IsComment reports a line that starts with #, or with % or * and a blank.
func IsComment(text []byte) bool {
	text = SkipSpace(text)
	if len(text) > 0 && (text[0] == '%' || text[0] == '*') {
		return len(text) == 1 || IsSpace(text[1])
	}
	return len(text) > 0 && len(Uncomment(text)) == 0
}

// IsRule reports a line without content: blanks, empty cells, a table's rule or
// the fence around a block of Markdown.
func IsRule(text []byte) bool {
	return len(bytes.TrimLeft(text, " \t\f\v\x1a,;|-=+:\"")) == 0 || HasPrefix(SkipSpace(text), "```")
}

// CutField returns the first blank-separated word of text and what follows it.
func CutField(text []byte) (field, rest []byte) {
	text = SkipSpace(text)
	i := 0
	for i < len(text) && !IsSpace(text[i]) {
		i++
	}
	return text[:i], text[i:]
}

// CountFields counts the blank-separated words.
func CountFields(text []byte) int {
	n := 0
	for field, rest := CutField(text); len(field) > 0; field, rest = CutField(rest) {
		n++
	}
	return n
}

// StartsNumber reports whether text begins as a number does, well-formed or not.
func StartsNumber(text []byte) bool {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		text = text[1:]
	}
	if len(text) > 0 && text[0] == '.' {
		text = text[1:]
	}
	return len(text) > 0 && IsDigit(text[0])
}

// Quote shows a piece of the input in a message, escaped and of bounded length.
func Quote(text []byte) string {
	if text = Trim(text); len(text) > 40 {
		return strconv.Quote(string(text[:40])) + "..."
	}
	return strconv.Quote(string(text))
}
