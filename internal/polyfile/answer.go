package polyfile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/internal/textio"
)

// answer is what PALP has printed so far about one polytope: a line of labels
// under -g, and a matrix for each of -p, -v, -e and so on. Only the first of them
// that has points is a record of its own.
type answer struct {
	labels  Claims
	waiting int // the line of labels that still lack their points, or 0
	next    int // the first of the captions that can still follow
	emitted bool
}

// endAnswer refuses labels whose polytope would be lost without a word.
func (p *palpReader) endAnswer() error {
	if no := p.answer.waiting; no > 0 {
		return p.Failf(no, "no points follow these labels; poly.x prints them with -v")
	}
	p.answer = answer{}
	return nil
}

// isPrompt reports the lines with which PALP asks for input, unless it has -f.
func isPrompt(text []byte) bool {
	return textio.HasPrefix(text, "Degrees and weights") || textio.HasPrefix(text, "or `#lines") ||
		textio.HasPrefix(text, "Type the ") && bytes.Contains(text, []byte("coordinates as"))
}

// describe fills in what the text after a matrix's size, and the answer that it
// is part of, say about it. isPoints is false for a matrix to be passed over.
func (p *palpReader) describe(rec *Record, text []byte) (isPoints bool, err error) {
	if rec.Claims, err = ParseLabels(text); err != nil {
		return false, err
	}
	at := captionOf(text)
	if at < 0 || rec.Evidence != Bare && !captions[at].notPoints {
		if rec.Evidence == Bare && p.answer.waiting > 0 {
			rec.Claims = p.answer.labels
			rec.Evidence = max(rec.Evidence, Checked)
		}
		p.answer = answer{}
		return true, nil
	}
	if at < p.answer.next {
		p.answer = answer{}
	}
	switch labels := p.answer.labels; {
	case captions[at].notPoints && !p.answer.emitted:
		return false, fmt.Errorf("this matrix holds no points: PALP calls it %s", textio.Quote(text))
	case captions[at].dual:
		rec.Claims = Claims{Header: labels.Header, Evidence: Stated}
	case labels.Evidence == Bare:
		rec.Evidence = Open // PALP prints the same for either side.
	default:
		rec.Claims = labels
	}
	rec.Again = p.answer.emitted
	p.answer.waiting, p.answer.next, p.answer.emitted = 0, at+1, true
	return !captions[at].notPoints, nil
}

// caption is what PALP's own words after a matrix's size say the matrix holds.
type caption struct {
	words           string
	dual, notPoints bool
}

// captions are in the order in which PALP prints them for one polytope.
var captions = []caption{
	{words: "points of p"},
	{words: "vertices of p"},
	{words: "vertices of p-dual", dual: true},
	{words: "equations of p", notPoints: true},
	{words: "pairing matrix", notPoints: true},
	{words: "points of p-dual", dual: true},
	{words: "normal form of vertices of p"},
	{words: "affine normal form"},
}

// captionOf returns the position among captions of the one that text starts with, or -1.
func captionOf(text []byte) int {
	text = textio.SkipSpace(text)
	return slices.IndexFunc(captions, func(c caption) bool {
		n := len(c.words)
		return len(text) >= n && (len(text) == n || textio.IsSpace(text[n])) && strings.EqualFold(string(text[:n]), c.words)
	})
}

// IsComment reports whether text after a matrix's size leaves it a matrix of points.
func IsComment(text []byte) bool {
	_, err := ParseLabels(text)
	at := captionOf(text)
	return err == nil && !startsRow(text) && (at < 0 || !captions[at].notPoints)
}
