package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Only is the value of the flag -only: the keys that a program is to compute.
type Only struct {
	known  []string
	chosen []string
}

// OnlyFlag adds -only, which chooses among the given keys.
func (a *App) OnlyFlag(keys []string) *Only {
	o := &Only{known: keys}
	a.Flags.Func("only", "compute just these `keys`, from "+strings.Join(keys, ", "), o.set)
	return o
}

func (o *Only) set(list string) error {
	for _, key := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		if !slices.Contains(o.known, key) {
			return fmt.Errorf("there is no key %q", key)
		}
		o.chosen = append(o.chosen, key)
	}
	return nil
}

// Given reports whether the flag names any key.
func (o *Only) Given() bool { return len(o.chosen) > 0 }

// Names reports whether the flag names one of the keys.
func (o *Only) Names(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(o.chosen, key) })
}

// Omissions tells of the values that were past a limit. Their rows are printed
// without them, and the run goes on.
type Omissions struct {
	App  *App
	rows int
}

// Note warns of the causes for which a row lacks values, if there are any.
func (o *Omissions) Note(causes []error) {
	for _, cause := range causes {
		o.App.Warn(cause.Error())
	}
	if len(causes) > 0 {
		o.rows++
	}
}

// Err returns the error for a run that was otherwise done.
func (o *Omissions) Err() error {
	switch o.rows {
	case 0:
		return nil
	case 1:
		return errors.New("1 row lacks a value")
	}
	return fmt.Errorf("%d rows lack a value", o.rows)
}
