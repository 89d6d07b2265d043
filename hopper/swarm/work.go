package swarm

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/internal/wire"
)

// Work does the tasks of the given jobs, so many at once, until ctx ends, the
// connection is closed for good, or the server refuses, which ends the caller's job
// too. A task that fails or panics, or is of another job, goes back to the caller.
func Work(ctx context.Context, js jetstream.JetStream, workers int, jobs []AnyJob, opts *Options) error {
	s, err := newSpace(js, opts)
	if err != nil {
		return err
	}
	return s.work(ctx, workers, func(ctx context.Context, task []byte) ([]byte, error) {
		name, body := wire.SplitTask(task)
		for _, job := range jobs {
			if job.name() == name {
				return job.handle(ctx, body)
			}
		}
		return nil, errors.New("the task is of a job or version that is not known here")
	})
}

// A handler does a task.
type handler func(ctx context.Context, task []byte) (result []byte, err error)

// work gives a task that handle fails at an empty result.
func (s space) work(ctx context.Context, workers int, handle handler) error {
	var consumer jetstream.Consumer
	err := s.retry(ctx, "finding the queue", func(ctx context.Context) (err error) {
		consumer, err = s.JetStream.Consumer(ctx, s.streamName("tasks"), consumerName)
		return err
	})
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for range parallel.Workers(workers) {
		group.Go(func() error {
			for ctx.Err() == nil {
				var msg jetstream.Msg
				err := s.retry(ctx, "asking for a task", func(ctx context.Context) (err error) {
					if msg, err = consumer.Next(jetstream.FetchContext(ctx)); errors.Is(err, nats.ErrTimeout) {
						return nil
					}
					return err
				})
				if err == nil && msg != nil {
					err = s.do(ctx, msg, handle)
				}
				if err != nil {
					return err
				}
			}
			return context.Cause(ctx)
		})
	}
	if err = group.Wait(); errors.Is(err, ErrRefused) {
		_ = s.JetStream.Conn().Publish(s.subject(faultSubject), []byte(err.Error())) // the worker prints it too
	}
	return err
}

// do needs no answer to its acknowledgements: a lost one only has the task done again.
func (s space) do(ctx context.Context, msg jetstream.Msg, handle handler) error {
	working, done := context.WithCancel(ctx)
	defer done()
	go func() {
		for sleep(working, silence/4) {
			_ = msg.InProgress()
		}
	}()
	result, err := guarded(ctx, msg.Data(), handle)
	if ctx.Err() != nil {
		_ = msg.Nak()
		return context.Cause(ctx)
	}
	if err == nil && len(result) > s.maxMessage() {
		err = fmt.Errorf("its result has %d bytes, and the server's max_payload allows %d", len(result), s.maxMessage())
	}
	if err != nil {
		s.warnf("a task failed: %v", err)
		result = nil
	}
	id := strings.TrimPrefix(msg.Subject(), s.subject("task."))
	err = s.publish(ctx, "storing a result", &nats.Msg{Subject: s.subject("result." + id), Data: result}, "")
	if err == nil {
		_ = msg.Ack()
	}
	return err
}

func guarded(ctx context.Context, task []byte, handle handler) (result []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return handle(ctx, task)
}
