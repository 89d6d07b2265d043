package textio

import (
	"regexp"
	"sync"
)

// A Pattern is a regular expression that is compiled when it is first used. The readers
// have dozens, a run needs few, and compiling them all takes longer than a small job.
type Pattern func() *regexp.Regexp

// NewPattern needs a valid expression.
func NewPattern(expression string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Match is [regexp.Regexp.Match].
func (p Pattern) Match(text []byte) bool { return p().Match(text) }

// MatchString is [regexp.Regexp.MatchString].
func (p Pattern) MatchString(text string) bool { return p().MatchString(text) }
