package queue

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/internal/wire"
)

// Work does tasks, so many at once, until ctx ends, the connection is closed for
// good, or the server refuses, which ends the caller's job too. A task that handle
// fails or panics at gets an empty result.
func Work(ctx context.Context, space Space, workers int, handle wire.Handler) error {
	var consumer jetstream.Consumer
	err := space.Retry(ctx, "finding the queue", func(ctx context.Context) (err error) {
		consumer, err = space.JetStream.Consumer(ctx, space.Stream("tasks"), consumerName)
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
				err := space.Retry(ctx, "asking for a task", func(ctx context.Context) (err error) {
					if msg, err = consumer.Next(jetstream.FetchContext(ctx)); errors.Is(err, nats.ErrTimeout) {
						return nil
					}
					return err
				})
				if err == nil && msg != nil {
					err = space.do(ctx, msg, handle)
				}
				if err != nil {
					return err
				}
			}
			return context.Cause(ctx)
		})
	}
	if err = group.Wait(); errors.Is(err, ErrRefused) {
		_ = space.JetStream.Conn().Publish(space.Subject(faultSubject), []byte(err.Error())) // the worker prints it too
	}
	return err
}

// do needs no answer to its acknowledgements: a lost one only has the task done again.
func (s Space) do(ctx context.Context, msg jetstream.Msg, handle wire.Handler) error {
	working, done := context.WithCancel(ctx)
	defer done()
	go func() {
		for {
			select {
			case <-working.Done():
				return
			case <-time.After(silence / 4):
				_ = msg.InProgress()
			}
		}
	}()
	result, err := guarded(ctx, msg.Data(), handle)
	if ctx.Err() != nil {
		_ = msg.Nak()
		return context.Cause(ctx)
	}
	if err == nil && len(result) > s.MaxMessage() {
		err = fmt.Errorf("its result has %d bytes, and the server's max_payload allows %d", len(result), s.MaxMessage())
	}
	if err != nil {
		s.Warnf("a task failed: %v", err)
		result = nil
	}
	id := strings.TrimPrefix(msg.Subject(), s.Subject("task."))
	err = s.Retry(ctx, "storing a result", func(ctx context.Context) error {
		_, err := s.JetStream.Publish(ctx, s.Subject("result."+id), result)
		return err
	})
	if err == nil {
		_ = msg.Ack()
	}
	return err
}

func guarded(ctx context.Context, task []byte, handle wire.Handler) (result []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return handle(ctx, task)
}
