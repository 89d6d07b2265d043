package swarm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"
)

// The subjects on which a leader answers with its notice, and says that it is done.
const noticeSubject, doneSubject = "job", "done"

// notice returns the leader's notice, or nil if it does not answer.
func (s space) notice(ctx context.Context) []byte {
	msg, err := s.request(ctx, s.subject(noticeSubject), nil, 2*time.Second)
	if err != nil {
		return nil
	}
	return append([]byte{}, msg.Data...)
}

// Lead runs a job as the one leader of a swarm. Once the job is ready for workers, it
// calls announce with the notice that [Attend] gives them. When it returns they are
// dismissed, unless ctx was cancelled or the server failed, after which the job is
// likely to be started again. The job's context ends if the server stops storing.
func Lead(ctx context.Context, conn *Conn, job func(ctx context.Context, announce func(notice []byte) error) error,
	opts *Options,
) error {
	s, err := newSpace(conn, opts)
	if err != nil {
		return err
	}
	if s.notice(ctx) != nil {
		return fmt.Errorf("the swarm %q is being served already; choose another name", s.Name)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(conn.storing, func() {
		cancel(context.Cause(conn.storing))
		conn.Conn().Close() // so that nothing waits for answers that will not come
	})()

	var asked *nats.Subscription
	err = job(ctx, func(notice []byte) (err error) {
		if len(notice) > s.maxMessage() {
			return fmt.Errorf("the job takes %d bytes, and a message at most %d (max_payload)", len(notice), s.maxMessage())
		}
		asked, err = conn.Conn().Subscribe(s.subject(noticeSubject), func(msg *nats.Msg) { _ = msg.Respond(notice) })
		return err
	})
	if asked != nil {
		_ = asked.Unsubscribe() // it fails only once the connection is closed
	}
	if err != nil && (conn.storing.Err() != nil || errors.Is(err, ErrRefused)) {
		return fmt.Errorf("%w; once that is mended, the same command resumes the job", cmp.Or(context.Cause(conn.storing), err))
	}
	if asked != nil && !errors.Is(ctx.Err(), context.Canceled) {
		_ = conn.Conn().Publish(s.subject(doneSubject), nil) // a worker that misses this runs out of patience
	}
	return err
}

var errDone, errChanged = errors.New("the job is done"), errors.New("the job has changed")

// Attend dials the servers as [Dial] does, waits for the swarm's leader, and calls
// work with its notice. If the notice changes, it ends that call and makes another.
// It returns nil when the leader dismisses its workers. It waits through any fault
// that may pass, but gives up when no leader has answered for the given time.
func Attend(ctx context.Context, urls string, access Access, wait time.Duration,
	work func(ctx context.Context, conn *Conn, notice []byte) error, opts *Options,
) error {
	s, err := newSpace(nil, opts)
	if err != nil {
		return err
	}
	var conn *Conn
	impatience := s.await(ctx, wait, func() bool {
		conn, err = Dial(ctx, urls, access)
		return !errors.Is(err, ErrUnreachable)
	})
	if impatience != nil {
		return fmt.Errorf("%w: %w", impatience, err)
	}
	if err != nil {
		return err
	}
	defer conn.Close()
	s.JetStream = conn

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	conn.Conn().SetClosedHandler(func(nc *nats.Conn) { stop(errors.Join(nats.ErrConnectionClosed, nc.LastError())) })
	if _, err := conn.Conn().Subscribe(s.subject(doneSubject), func(*nats.Msg) { stop(errDone) }); err != nil {
		return err
	}
	for err = errChanged; errors.Is(err, errChanged); {
		err = s.attend(ctx, wait, func(ctx context.Context, notice []byte) error { return work(ctx, conn, notice) })
	}
	if errors.Is(context.Cause(ctx), errDone) {
		return nil
	}
	if last := conn.Conn().LastError(); last != nil && ctx.Err() == nil {
		return fmt.Errorf("%w (the connection's last error: %w)", err, last)
	}
	return err
}

// attend works until the notice changes, or there has been none for too long.
func (s space) attend(ctx context.Context, wait time.Duration, work func(context.Context, []byte) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		var first, latest []byte
		for {
			err := s.await(ctx, wait, func() bool {
				latest = s.notice(ctx)
				return latest != nil
			})
			switch {
			case err != nil:
				return err
			case first == nil:
				first = latest
				group.Go(func() error { return work(ctx, first) })
			case !bytes.Equal(first, latest):
				return errChanged
			}
			if !sleep(ctx, 2*time.Second) {
				return context.Cause(ctx)
			}
		}
	})
	return group.Wait()
}

// await calls ready, soon at first and then less often, until it reports true or the wait is over.
func (s space) await(ctx context.Context, wait time.Duration, ready func() bool) error {
	for start := time.Now(); !ready(); {
		if time.Since(start) > wait {
			return fmt.Errorf("no job of the swarm %q has been served for %v", s.Name, wait)
		}
		if !sleep(ctx, min(pause, pause/20+time.Since(start)/4)) {
			return context.Cause(ctx)
		}
	}
	return nil
}
