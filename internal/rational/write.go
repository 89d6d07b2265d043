package rational

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/facetwork/facetwork/internal/exact"
)

// Write writes the vertices in cddlib's V-format, after the comments.
func (p *Polytope) Write(w io.Writer, comments ...string) error {
	rows := make(exact.Matrix, len(p.vertices))
	for i, v := range p.vertices {
		rows[i] = lastToFront(v.homogeneous())
	}
	return writeMatrix(context.Background(), w, vRepresentation, rows, comments)
}

const vRepresentation, hRepresentation = "V-representation", "H-representation"

// writeMatrix divides each row of a V-representation by its first entry.
func writeMatrix(ctx context.Context, w io.Writer, representation string, rows exact.Matrix, comments []string) error {
	text := appendComments(nil, comments)
	text = fmt.Appendf(text, "%s\nbegin\n%d %d rational\n", representation, len(rows), rows.Cols())
	for _, row := range rows {
		scale := exact.New(1)
		if representation == vRepresentation {
			scale = row[0]
		}
		for _, x := range row {
			text = append(appendFraction(text, x, scale), ' ')
		}
		text[len(text)-1] = '\n'
		if len(text) >= 1<<16 {
			if _, err := w.Write(text); err != nil || ctx.Err() != nil {
				return cmp.Or(err, context.Cause(ctx))
			}
			text = text[:0]
		}
	}
	_, err := w.Write(append(text, "end\n"...))
	return err
}

func appendFraction(text []byte, numerator, denominator exact.Int) []byte {
	if denominator.Is(1) {
		return appendInt(text, numerator)
	}
	common := exact.GCD(numerator, denominator)
	text = appendInt(text, numerator.Floor(common))
	if common.Cmp(denominator) == 0 {
		return text
	}
	return appendInt(append(text, '/'), denominator.Floor(common))
}

func appendInt(text []byte, x exact.Int) []byte {
	if small, fits := x.Int64(); fits {
		return strconv.AppendInt(text, small, 10)
	}
	return x.Big().Append(text, 10)
}

// keywords are obeyed by cddlib anywhere before the matrix, even on a comment
// line, and in any word that starts with one.
var keywords = []string{"begin", "linearity", "equality", "partial_enum", vRepresentation, hRepresentation}

// longestWord keeps a comment's words within cddlib's buffers.
const longestWord = 200

func appendComments(text []byte, comments []string) []byte {
	for line := range strings.FieldsFuncSeq(strings.ToValidUTF8(strings.Join(comments, "\n"), "?"), isLineBreak) {
		text = append(text, '*')
		for word := range strings.FieldsFuncSeq(line, isBlank) {
			for letters := range slices.Chunk([]rune(word), longestWord) {
				text = append(text, " "+disarm(string(letters))...)
			}
		}
		text = append(text, '\n')
	}
	return text
}

func disarm(word string) string {
	if slices.ContainsFunc(keywords, func(k string) bool { return strings.HasPrefix(word, k) }) {
		return "'" + word + "'"
	}
	return word
}

func isLineBreak(r rune) bool { return strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) }

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
