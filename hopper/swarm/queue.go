package swarm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	consumerName = "workers"
	// silence is how long a worker may hold a task without a sign of life.
	silence = 6 * time.Second
	// faultSubject is where a worker says that the server has refused it. The caller
	// would not notice otherwise, since only workers take tasks and store results.
	faultSubject = "fault"
	// minTask is less than any job's tasks would fit in.
	minTask = 1 << 12
	// maxRefusals is how many bad results of a task are borne.
	maxRefusals = 3
)

// A Queue hands out the tasks of any [Job]. A swarm has one.
type Queue struct {
	space   space
	results jetstream.Stream
	// served ends when the server refuses a worker, with the reason as its cause.
	served    context.Context
	oversized sync.Once
}

// OpenQueue makes the streams, and drops the tasks that an earlier caller left. The queue
// lasts as long as the connection.
func OpenQueue(ctx context.Context, js jetstream.JetStream, opts *Options) (*Queue, error) {
	space, err := newSpace(js, opts)
	if err := errors.Join(err, space.require(minTask)); err != nil {
		return nil, err
	}
	tasks, err := space.ensure(ctx, jetstream.StreamConfig{
		Name: space.streamName("tasks"), Subjects: []string{space.subject("task.*")}, Retention: jetstream.WorkQueuePolicy,
		MaxMsgsPerSubject: 1, Discard: jetstream.DiscardNew, DiscardNewPerSubject: true,
	})
	if err != nil {
		return nil, err
	}
	err = space.retry(ctx, "making the queue", func(ctx context.Context) error {
		_, err := tasks.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: consumerName, AckWait: silence, MaxAckPending: -1, MaxWaiting: 1 << 16,
		})
		return cmp.Or(err, tasks.Purge(ctx))
	})
	if err != nil {
		return nil, err
	}
	results, err := space.ensure(ctx, jetstream.StreamConfig{
		Name: space.streamName("results"), Subjects: []string{space.subject("result.*")},
		MaxMsgsPerSubject: 1, Discard: jetstream.DiscardOld,
	})
	if err != nil {
		return nil, err
	}
	served, refuse := context.WithCancelCause(context.Background())
	_, err = space.JetStream.Conn().Subscribe(space.subject(faultSubject), func(msg *nats.Msg) {
		refuse(fmt.Errorf("%w a worker, which says: %.500q", ErrRefused, msg.Data))
	})
	if err != nil {
		refuse(err)
		return nil, err
	}
	return &Queue{space: space, results: results, served: served}, nil
}

// Clear drops the stored results.
func (q *Queue) Clear(ctx context.Context) error {
	return q.space.purge(ctx, "clearing the results", q.results, q.space.subject("result.*"))
}

// call waits, through any outage, until a worker has done a task, and passes the
// result to accept. If that refuses it, the task is done again. The error is
// [errors.ErrUnsupported] for a task that is too large, that a worker failed at, or
// whose results are always refused, and [ErrRefused] if the server is of no more use.
func (q *Queue) call(ctx context.Context, task []byte, accept func(result []byte) error) error {
	if limit := q.space.maxMessage(); len(task) > limit {
		q.oversized.Do(func() {
			q.space.warnf("tasks of over %d bytes do not fit in the server's max_payload, so they are done here", limit)
		})
		return errors.ErrUnsupported
	}
	id := fmt.Sprintf("%x", sha256.Sum256(task))[:32]
	// Hearing the result on its way into the stream saves polling for it.
	heard := make(chan *nats.Msg, 1)
	subscription, err := q.space.JetStream.Conn().ChanSubscribe(q.space.subject("result."+id), heard)
	if err != nil {
		return err
	}
	defer func() { _ = subscription.Unsubscribe() }() // it fails only once the connection is closed
	for range maxRefusals {
		result, err := q.await(ctx, heard, id, task)
		if err != nil {
			return err
		}
		if len(result) > 0 {
			if err = accept(result); err == nil {
				return nil
			}
			q.space.warnf("a result was refused: %v", err)
		}
		if err := q.space.purge(ctx, "dropping a result", q.results, subscription.Subject); err != nil {
			return err
		}
		if len(result) == 0 {
			break
		}
	}
	q.space.warnf("the workers could not do a task, so it is done here")
	return errors.ErrUnsupported
}

// await queues a task unless its result is stored, and does so again now and then,
// in case either was missed in an outage.
func (q *Queue) await(ctx context.Context, heard <-chan *nats.Msg, id string, task []byte) ([]byte, error) {
	for pause := time.Second; ; pause = min(2*pause, 8*time.Second) {
		var stored *jetstream.RawStreamMsg
		err := q.space.retry(ctx, "queueing a task", func(ctx context.Context) (err error) {
			stored, err = q.results.GetLastMsgForSubject(ctx, q.space.subject("result."+id))
			if !errors.Is(err, jetstream.ErrMsgNotFound) {
				return err
			}
			if _, err = q.space.JetStream.Publish(ctx, q.space.subject("task."+id), task); canWait(err) {
				return nil
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if stored != nil {
			return stored.Data, nil
		}
		select {
		case msg := <-heard:
			return msg.Data, nil
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-q.served.Done():
			return nil, context.Cause(q.served)
		case <-time.After(pause):
		}
	}
}

// canWait reports that the stream has a copy of a task already, or is full of tasks
// that the workers will take.
func canWait(err error) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	reasons := []string{"maximum messages per subject exceeded", "maximum bytes exceeded"}
	return ok && slices.Contains(reasons, refusal.Description)
}
