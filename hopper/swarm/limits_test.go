package swarm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
)

func echo(_ context.Context, task []byte) ([]byte, error) { return task, nil }

func TestTheQueueSuitsItselfToTheServer(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]string{
		"little storage":     "jetstream { max_file_store: 8MB }",
		"a small account":    limited("max_file: 8MB"),
		"max_bytes_required": limited("max_bytes_required: true, max_file: 16MB, disk_max_stream_bytes: 4MB"),
		"max_payload":        "jetstream: on\nmax_payload: 128KB",
		"a leaf node": fmt.Sprintf("server_name: leaf\njetstream { domain: leaf }\n"+
			"leafnodes { remotes: [{url: \"nats://%s\"}] }", testenv.Address(t)),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			space := spaceOn(t, config)
			q, err := OpenQueue(t.Context(), space.JetStream, &space.Options)
			require.NoError(t, err)
			work(t, space, echo)
			// Together the results are more than the small servers can store.
			for i := range 100 {
				task := bytes.Repeat([]byte{byte(i)}, 100_000)
				require.NoError(t, q.call(t.Context(), task, want(string(task))))
			}
			assert.ErrorIs(t, q.call(t.Context(), make([]byte, space.maxMessage()+1), want("")), errors.ErrUnsupported)
			_, err = OpenQueue(t.Context(), space.JetStream, &space.Options)
			assert.NoError(t, err)
		})
	}
}

func TestALastingRefusalGivesTheServersReason(t *testing.T) {
	t.Parallel()
	for reason, config := range map[string]string{
		"jetstream not enabled":             "",
		"not enabled for account":           "jetstream: on\nno_auth_user: u\naccounts { A { users: [{user: u}] } }",
		"insufficient storage":              "jetstream { max_file_store: 100KB }",
		"maximum number of streams reached": limited("max_streams: 1"),
		"max_payload is 4096":               "jetstream: on\nmax_payload: 4KB",
		"replicas > 1 not supported":        "jetstream: on",
	} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			space := spaceOn(t, config)
			if config == "jetstream: on" {
				space.Replicas = 3
			}
			_, err := OpenQueue(t.Context(), space.JetStream, &space.Options)
			assert.ErrorIs(t, err, ErrRefused)
			assert.ErrorContains(t, err, reason)
		})
	}
}

func TestAWorkerThatCannotStoreEndsTheJob(t *testing.T) {
	t.Parallel()
	space, q := newQueue(t)
	space.Patience = time.Millisecond
	require.NoError(t, space.JetStream.DeleteStream(t.Context(), space.streamName("results")))
	_, err := space.JetStream.CreateStream(t.Context(), jetstream.StreamConfig{
		Name: space.streamName("results"), Subjects: []string{space.subject("result.*")}, MaxMsgSize: 1,
	})
	require.NoError(t, err)
	worked := make(chan error)
	go func() { worked <- space.work(t.Context(), 1, echo) }()
	// The caller may hear the first result, although it is not stored.
	for i := 0; err == nil; i++ {
		err = q.call(t.Context(), fmt.Append(nil, "task", i), func([]byte) error { return nil })
	}
	for _, err := range []error{err, <-worked} {
		assert.ErrorIs(t, err, ErrRefused)
		assert.ErrorContains(t, err, "message size exceeds maximum")
	}
}

func TestOnlyAServerThatIsConnectedUsesUpPatience(t *testing.T) {
	t.Parallel()
	server := external(t, "")
	space := space{connect(t, server), Options{Patience: time.Millisecond}}
	err := space.retry(t.Context(), "storing", func(context.Context) error { return context.DeadlineExceeded })
	assert.ErrorIs(t, err, ErrRefused)
	assert.ErrorContains(t, err, "does not answer")

	server.Shutdown()
	require.Eventually(t, space.JetStream.Conn().IsReconnecting, time.Minute, time.Millisecond)
	attempts := 0
	assert.NoError(t, space.retry(t.Context(), "storing", func(context.Context) error {
		if attempts++; attempts < 3 {
			return context.DeadlineExceeded
		}
		return nil
	}))
}
