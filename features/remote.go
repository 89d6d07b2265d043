package features

import (
	"context"
	"errors"
	"slices"

	"github.com/facetwork/facetwork/normalform"
)

// A Remote gets a task to [Work] on another machine, and passes the result to accept,
// which refuses a malformed one. If it returns [errors.ErrUnsupported], the task is done
// here. Package hopper/swarm makes one.
type Remote = func(ctx context.Context, task Task, accept func([]Sample) error) error

// A Task is some facets to label, with the [Options] that their labels depend on.
type Task struct {
	Budget int64
	Width  int
	Seed   uint64
	// Keys are the facets' normal forms, which is all that a label needs of them.
	Keys []normalform.Form
}

// Work does a task on one goroutine. Its samples have no first h11.
func Work(ctx context.Context, t Task) (samples []Sample, err error) {
	samples = make([]Sample, len(t.Keys))
	for i, form := range t.Keys {
		samples[i], err = NewSample(ctx, Facet{Form: form}, &Options{Budget: t.Budget, Width: t.Width, Seed: t.Seed})
		if err != nil {
			return nil, err
		}
	}
	return samples, nil
}

// MarshalBinary returns the line of [Sample.AppendText].
func (s Sample) MarshalBinary() ([]byte, error) { return s.AppendText(nil) }

// UnmarshalBinary is [Sample.UnmarshalText].
func (s *Sample) UnmarshalBinary(line []byte) error { return s.UnmarshalText(line) }

func (o *Options) labelElsewhere(ctx context.Context, facets []Facet) (samples []Sample, err error) {
	t := Task{Budget: o.Budget, Width: o.Width, Seed: o.Seed}
	for _, f := range facets {
		t.Keys = append(t.Keys, f.Form)
	}
	err = o.Remote(ctx, t, func(result []Sample) error {
		if !slices.EqualFunc(result, facets, func(s Sample, f Facet) bool { return s.Form == f.Form }) {
			return errors.New("the samples are of other facets")
		}
		samples = result
		for i, f := range facets {
			samples[i].Facet = f
		}
		return nil
	})
	return samples, err
}
