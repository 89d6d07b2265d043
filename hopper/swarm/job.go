package swarm

import (
	"context"
	"fmt"

	"github.com/facetwork/facetwork/internal/wire"
)

// A Job is a kind of task, with the function that does one. Tasks and results travel
// as CBOR, so their exported fields must hold all that matters.
type Job[Task, Result any] struct {
	// Name is one line, such as "census 2". It must change whenever the meaning of a
	// task or its result does.
	Name string
	// Do is called by workers only, several at a time.
	Do func(context.Context, Task) (Result, error)
}

// AnyJob is a [Job] of any types.
type AnyJob interface {
	name() string
	handle(ctx context.Context, task []byte) ([]byte, error)
}

// Remote returns the function that has a task done by the queue's workers. It waits
// through any outage, and passes results to accept until that takes one. Its error is
// [errors.ErrUnsupported] if the caller must do the task itself: it is too large, a
// worker failed at it, or three results were refused.
func (j Job[Task, Result]) Remote(q *Queue) func(ctx context.Context, task Task, accept func(Result) error) error {
	return func(ctx context.Context, task Task, accept func(Result) error) error {
		message, err := wire.EncodeTask(j.Name, task)
		if err != nil {
			return err
		}
		return q.call(ctx, message, func(data []byte) error {
			result, err := wire.Decode[Result](data)
			if err != nil {
				return err
			}
			return accept(result)
		})
	}
}

func (j Job[Task, Result]) name() string { return j.Name }

func (j Job[Task, Result]) handle(ctx context.Context, data []byte) ([]byte, error) {
	var result Result
	task, err := wire.Decode[Task](data)
	if err == nil {
		result, err = j.Do(ctx, task)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", j.Name, err)
	}
	return wire.Encode(result)
}
