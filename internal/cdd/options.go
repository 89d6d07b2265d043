package cdd

import (
	"slices"
	"strings"

	"github.com/facetwork/facetwork/internal/textio"
)

// options is what the lines around a block's matrix have said so far.
type options struct {
	closed, saysH, nonnegative bool
	trailing                   int // the line of an option after "end" that changes the polytope
	// unknown is the error for a line after "end" that is no known option. It
	// lapses if the line turns out to be the title of another block.
	unknown error
	// numbersDue says that lines of numbers belong to the option or comment above.
	numbersDue bool
}

// harmless holds the options of cddlib and lrs that steer their search or their
// output, and leave the polyhedron that the file describes as it is.
var harmless = strings.Fields(`
	adjacency allbases bound cache countonly criss-cross debug digits dual-simplex dualperturb dynout_off estimates
	facet_listing find_interior geometric incidence input_adjacency input_incidence lexmax lexmin logfile_on lponly
	maxcobases maxcutoff maxdepth maximize maxincidence maxindex maxoutput mincutoff mindepth minimize minindex
	mixcutoff nolinearity noredundancy output_digits postanalysis printcobasis printslack random redund redund_list
	restart seed startingcobasis stdout_off subtreesize testlin threads triangulation truncate verbose verify_input
	vertex_listing volume zero_tolerance`)

// changing holds the options that stand for another polyhedron than the matrix does.
var changing = strings.Fields("project preprojection eliminate extract voronoi strict_inequality")

// partial matches the comments by which lrs shows that its output is only a part.
var partial = textio.NewPattern(`(?i)^\* ?(tree truncated|maximum number of output|maxcobases =|` +
	`(lower|upper) bound on objective|estimates:|truncate$|restart|mindepth|.*\bcheckpoint)`)

func keyword(text []byte) string {
	word, _ := textio.CutField(text)
	return strings.ToLower(string(word[:min(len(word), 20)]))
}

// arguments returns the numbers after the first word. ok is false if anything else follows it.
func arguments(text []byte) (numbers []int64, ok bool) {
	_, text = textio.CutField(text)
	for field, rest := textio.CutField(text); len(field) > 0; field, rest = textio.CutField(rest) {
		v, ok := textio.ParseDigits(field)
		if !ok {
			return nil, false
		}
		numbers = append(numbers, v)
	}
	return numbers, true
}

// beginsMatrix reports "begin", alone or before the size.
func beginsMatrix(text []byte) bool {
	_, rest := textio.CutField(text)
	return keyword(text) == "begin" && (textio.IsBlank(rest) || textio.StartsNumber(textio.SkipSpace(rest)))
}

// Starts reports a line that shows a file to be in this format.
func Starts(text []byte) bool {
	word := keyword(text)
	return word == "v-representation" || word == "h-representation" || word == "linearity" || beginsMatrix(text)
}

// option takes a title, a comment or an option, on line no.
func (r *reader) option(text []byte, no int) error {
	word := keyword(text)
	numbers, numeric := arguments(text)
	alone := numeric && len(numbers) == 0
	switch {
	case textio.StartsNumber(text) && r.numbersDue:
		return nil
	case text[0] == '*' && partial.Match(text[:min(len(text), 80)]):
		return r.Failf(no, "lrs has listed only a part of the polytope: %s", textio.Quote(text))
	case text[0] == '*' || text[0] == '%':
	case word == "v-representation", word == "hull" && alone:
		r.block.IsV = true
	case word == "h-representation":
		r.saysH = true
	case word == "nonnegative" && alone:
		r.nonnegative = true
		r.markTrailing(no)
	case word == "linearity" || numeric && (word == "equality" || word == "partial_enum"):
		if len(numbers) == 0 || numbers[0] != int64(len(numbers)-1) {
			return r.Failf(no, "%q must come with a count and that many row numbers", word)
		}
		r.block.Linearity = append(r.block.Linearity, numbers[1:]...)
		r.markTrailing(no)
	case slices.Contains(changing, word) && numeric:
		return r.Failf(no, "the option %q changes the polytope, and is not supported", word)
	case r.closed && r.unknown == nil && !slices.Contains(harmless, word):
		r.unknown = r.Failf(no, "%s is no known option, and may change the polytope; start a comment with *",
			textio.Quote(text))
	}
	r.numbersDue = word == "maximize" || word == "minimize" || text[0] == '*' && strings.Contains(string(text), "redundant")
	return nil
}

func (r *reader) markTrailing(no int) {
	if r.closed {
		r.trailing = no
	}
}
