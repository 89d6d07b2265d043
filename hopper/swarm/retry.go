package swarm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// ErrRefused is wrapped, with the server's reason, by the error of a request that is
// of no use to repeat: JetStream is off, a limit is reached, or a stream has stopped.
// What was stored stays, and the same job resumes from it once the server is mended.
var ErrRefused = errors.New("the server refuses")

// DefaultPatience is many times what a cluster takes to replace a leader.
const DefaultPatience = time.Minute

const (
	// timeout bounds one exchange with the server.
	timeout = 5 * time.Second
	// pause comes before each new attempt.
	pause = 500 * time.Millisecond
	// attempts is how often even a plain refusal is put to the test, since a server
	// that is starting or stopping may give one.
	attempts = 5
)

// The codes of JetStream's errors that need more than time to go away.
const (
	accountFull      jetstream.ErrorCode = 10002
	serverFull       jetstream.ErrorCode = 10023
	tooManyConsumers jetstream.ErrorCode = 10026
	tooManyStreams   jetstream.ErrorCode = 10027
	offForAccount    jetstream.ErrorCode = 10039
	noStorage        jetstream.ErrorCode = 10047
	invalidStream    jetstream.ErrorCode = 10052
	messageTooLarge  jetstream.ErrorCode = 10054
	subjectsTaken    jetstream.ErrorCode = 10065
	notClustered     jetstream.ErrorCode = 10074
	off              jetstream.ErrorCode = 10076
	storeFailed      jetstream.ErrorCode = 10077
	boundRequired    jetstream.ErrorCode = 10113
	noTier           jetstream.ErrorCode = 10120
	boundTooLarge    jetstream.ErrorCode = 10122
)

func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, refusal.ErrorCode)
}

// lacksRoom reports a refusal for want of storage. A cluster gives that as one of
// the reasons, in words, why it cannot place a stream.
func lacksRoom(err error) bool {
	return hasCode(err, accountFull, serverFull, noStorage, boundTooLarge) ||
		err != nil && strings.Contains(err.Error(), "insufficient storage")
}

// isRefusal reports an error that waiting does not mend. Any other gets the caller's patience.
func isRefusal(err error) bool {
	return lacksRoom(err) || errors.Is(err, nats.ErrMaxPayload) || hasCode(err, tooManyConsumers, tooManyStreams,
		offForAccount, invalidStream, messageTooLarge, subjectsTaken, notClustered, off, storeFailed, noTier)
}

// retry calls try, with a time limit, until it succeeds, ctx ends or the connection
// is closed for good. It waits out any outage of the connection, and warns once if a
// fault lasts. It returns [ErrRefused] for a lasting refusal, and when a server that
// is connected has failed for all of Patience, as a stream that has stopped does.
func (s space) retry(ctx context.Context, what string, try func(context.Context) error) error {
	nc, patience := s.JetStream.Conn(), cmp.Or(s.Patience, DefaultPatience)
	waited, refusals := time.Duration(0), 0
	for attempt := 1; ; attempt++ {
		start := time.Now()
		limited, cancel := context.WithTimeout(ctx, timeout)
		err := try(limited)
		cancel()
		waited += min(time.Since(start), timeout) + pause // more would be time that this process was suspended
		if isRefusal(err) {
			refusals++
		}
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case nc.IsClosed():
			return fmt.Errorf("%s: %w", what, errors.Join(nats.ErrConnectionClosed, nc.LastError()))
		case !nc.IsConnected():
			waited, refusals = 0, 0
		case refusals == attempts:
			return fmt.Errorf("%s: %w: %w", what, ErrRefused, err)
		case waited > patience:
			return fmt.Errorf("%s: %w, and has for %v: %w", what, ErrRefused, patience, s.reason(err))
		}
		if attempt == attempts {
			s.warnf("%s: %v; trying on", what, s.reason(err))
		}
		if !sleep(ctx, pause) {
			return context.Cause(ctx)
		}
	}
}

// sleep reports false if ctx ends before the time has passed.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// publish returns once a message is acknowledged. An id keeps it from being stored twice.
func (s space) publish(ctx context.Context, what string, msg *nats.Msg, id string) error {
	return s.retry(ctx, what, func(ctx context.Context) error {
		_, err := s.JetStream.PublishMsg(ctx, msg, jetstream.WithMsgID(id))
		return err
	})
}

// purge drops a stream's messages under a subject.
func (s space) purge(ctx context.Context, what string, stream jetstream.Stream, subject string) error {
	return s.retry(ctx, what, func(ctx context.Context) error {
		return stream.Purge(ctx, jetstream.WithPurgeSubject(subject))
	})
}

// request sends a message, and returns the answer if it comes within the limit.
func (s space) request(ctx context.Context, subject string, data []byte, limit time.Duration) (*nats.Msg, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return s.JetStream.Conn().RequestWithContext(ctx, subject, data)
}

// reason says what is known of a request that got no answer.
func (s space) reason(err error) error {
	if !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if last := s.JetStream.Conn().LastError(); errors.Is(last, nats.ErrPermissionViolation) {
		return last
	}
	return errors.New("it does not answer, as when its disk has been full; its log has the reason")
}
