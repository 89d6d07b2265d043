package cli

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Choice adds a flag that sets *to to the value of one of the given words.
func Choice[T any](flags *flag.FlagSet, name, usage string, to *T, values map[string]T) {
	flags.Func(name, usage, func(word string) error {
		value, ok := values[word]
		if !ok {
			value, ok = values[strings.ToUpper(word)]
		}
		if !ok {
			return errors.New("want " + strings.Join(slices.Sorted(maps.Keys(values)), " or "))
		}
		*to = value
		return nil
	})
}

// Count returns how many of some flags are on.
func Count(on ...bool) int { return len(slices.DeleteFunc(on, func(b bool) bool { return !b })) }

// Only is the value of the flag -only: the keys that a program is to compute.
type Only struct {
	known  []string
	chosen []string
}

// OnlyFlag adds -only, which chooses among the given columns.
func (a *App) OnlyFlag(columns []string) *Only {
	o := new(Only)
	for _, c := range columns {
		o.known = append(o.known, Key(c))
	}
	a.Flags.Func("only", "compute just these `keys`, from "+strings.Join(o.known, ", "), o.set)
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
