package polyfile

import (
	"context"
	"fmt"
	"io"

	"github.com/facetwork/facetwork/internal/cdd"
	"github.com/facetwork/facetwork/internal/textio"
)

// Coordinates says which numbers a point may have.
type Coordinates int

const (
	// Integers fit in 64 bits, in any exact spelling: 3, +3, 3.0, 3.00e+00, 6/2.
	Integers Coordinates = iota
	// Fractions adds those such as 1/3, but no decimal, which may have been rounded.
	Fractions
	// Rationals are any numbers, read exactly. The polytope must be full-dimensional,
	// so a coordinate that is 1 throughout can only be a homogenising one.
	Rationals
)

// Homogeneity has the values of polyio.Homogeneity.
type Homogeneity int

// Whether lists and tables carry a homogenising coordinate.
const (
	Auto Homogeneity = iota
	Yes
	No
)

// Options adjusts reading.
type Options struct {
	Coordinates Coordinates
	Homogeneous Homogeneity
	Warn        func(msg string) // may be nil
	// Inequalities, if not nil, takes each H-representation, which then gives no record.
	Inequalities func(*cdd.Block) error
}

// Read calls emit on each polytope of r as soon as it is complete, and stops at
// emit's first error. Any other error is a [*textio.Error]. The context ends the
// search for the vertices of inequalities.
func Read(ctx context.Context, r io.Reader, name string, opts Options, emit func(*Record) error) error {
	in, err := textio.NewInput(r, name)
	if err != nil {
		return err
	}
	rd := reader{Input: in, ctx: ctx, opts: opts, yield: emit, warned: map[string]bool{}}
	if err := rd.detect(); err != nil && !textio.AtEOF(err) {
		return err
	}
	if rd.records == 0 && !rd.saysEmpty {
		return in.Fail(max(in.Ended, 1), textio.ErrEmpty)
	}
	return nil
}

// reader is what the readers of all formats share.
type reader struct {
	*textio.Input
	ctx         context.Context
	opts        Options
	yield       func(*Record) error
	current     Record
	records     int
	titled      Claims // what the titles say
	spentTokens int    // since the last record
	saysEmpty   bool   // the file itself says that it holds no polytope
	warnings    int
	warned      map[string]bool
}

func (r *reader) emit(rec Record) error {
	if err := CheckSize(int64(len(rec.Points)), int64(len(rec.Points[0]))); err != nil {
		return r.Fail(rec.Line, err)
	}
	if silent := rec.Evidence == Bare || rec.Claims == (Claims{Evidence: Open}); silent && r.titled.Evidence != Bare {
		rec.Claims = r.titled
	}
	if r.titled.Evidence > Stated { // Its numbers are those of one polytope.
		r.titled = Claims{Evidence: AsFirst}
	}
	r.endRecord()
	r.current = rec
	return r.yield(&r.current)
}

func (r *reader) endRecord() {
	r.records++
	r.spentTokens = 0
	r.EndRecord()
}

func (r *reader) warnf(no int, format string, args ...any) {
	r.warnings++
	if r.opts.Warn == nil || r.warnings > maxWarnings {
		return
	}
	msg := fmt.Sprintf("%s:%d: %s", r.Name, no, fmt.Sprintf(format, args...))
	if r.warnings == maxWarnings {
		msg += " (further warnings are left out)"
	}
	r.opts.Warn(msg)
}

// warnOnce is for what would otherwise be said of every record of a file.
func (r *reader) warnOnce(no int, msg string) {
	if !r.warned[msg] {
		r.warned[msg] = true
		r.warnf(no, "%s", msg)
	}
}
