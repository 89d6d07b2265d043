package rational

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// Write writes the vertices in cddlib's V-format, after the comments.
func (p *Polytope) Write(w io.Writer, comments ...string) error {
	rows := make([]string, len(p.vertices))
	for i, v := range p.vertices {
		rows[i] = "1"
		for _, x := range v {
			rows[i] += " " + x.RatString()
		}
	}
	return writeMatrix(w, comments, vRepresentation, rows, p.Dim()+1)
}

// keywords are obeyed by cddlib anywhere before the matrix, even on a comment
// line, and in any word that starts with one.
var keywords = []string{"begin", "linearity", "equality", "partial_enum", vRepresentation, hRepresentation}

// longestWord keeps a comment's words within cddlib's buffers.
const longestWord = 200

func writeMatrix(w io.Writer, comments []string, representation string, rows []string, columns int) error {
	out := new(bytes.Buffer)
	for _, comment := range comments {
		for line := range strings.FieldsFuncSeq(strings.ToValidUTF8(comment, "?"), isLineBreak) {
			out.WriteString("*")
			for word := range strings.FieldsFuncSeq(line, isBlank) {
				for letters := []rune(word); len(letters) > 0; letters = letters[min(longestWord, len(letters)):] {
					out.WriteString(" " + disarm(string(letters[:min(longestWord, len(letters))])))
				}
			}
			out.WriteString("\n")
		}
	}
	out.Write(appendHead(nil, representation, len(rows), columns))
	for _, row := range rows {
		out.WriteString(row + "\n")
	}
	out.WriteString("end\n")
	_, err := out.WriteTo(w)
	return err
}

const vRepresentation, hRepresentation = "V-representation", "H-representation"

func appendHead(text []byte, representation string, rows, columns int) []byte {
	return fmt.Appendf(text, "%s\nbegin\n%d %d rational\n", representation, rows, columns)
}

func disarm(word string) string {
	if slices.ContainsFunc(keywords, func(k string) bool { return strings.HasPrefix(word, k) }) {
		return "'" + word + "'"
	}
	return word
}

func isLineBreak(r rune) bool { return strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) }

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
