package textio

import (
	"errors"
	"fmt"
)

const (
	// MaxRecordBytes bounds the text of one record, with the blanks and comments
	// before it. This and maxRecordLines are what stops a gzip bomb.
	MaxRecordBytes = 32 << 20
	maxRecordLines = 1 << 21
	// MaxLineBytes bounds a line, unless it is taken in pieces.
	MaxLineBytes = 16 << 20
	// MaxTitleLines bounds the lines of text above the data.
	MaxTitleLines = 1000
)

var (
	// ErrEmpty is the cause for a file or list without any point.
	ErrEmpty = errors.New("no points found")
	// ErrLimit is the cause for input past one of the limits.
	ErrLimit = errors.New("input too large")
	// ErrParquet is the cause for a Parquet file.
	ErrParquet = errors.New("this is a Parquet file, which only package ksparquet reads, from a named file")
)

// Error is a fault in a file.
type Error struct {
	File string // empty if the text has no name
	Line int    // 0 when the fault is in no particular line
	Err  error
}

// Error returns "file:line: cause".
func (e *Error) Error() string {
	switch {
	case e.File == "" && e.Line == 0:
		return e.Err.Error()
	case e.File == "":
		return fmt.Sprintf("line %d: %v", e.Line, e.Err)
	case e.Line == 0:
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// OverLimit returns an [ErrLimit] that names the limit.
func OverLimit(limit int, what string) error {
	return fmt.Errorf("%w: more than %d %s", ErrLimit, limit, what)
}
