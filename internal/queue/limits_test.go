package queue_test

import (
	"bytes"
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/broker/brokertest"
	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/internal/queue"
	"github.com/facetwork/facetwork/internal/testenv"
)

func echo(_ context.Context, task []byte) ([]byte, error) { return task, nil }

func TestTheQueueSuitsItselfToTheServer(t *testing.T) {
	for name, config := range map[string]string{
		"little storage":     "jetstream { max_file_store: 8MB }",
		"a small account":    brokertest.Limited("max_file: 8MB"),
		"max_bytes_required": brokertest.Limited("max_bytes_required: true, max_file: 16MB, disk_max_stream_bytes: 4MB"),
		"max_payload":        "jetstream: on\nmax_payload: 128KB",
		"a leaf node": fmt.Sprintf("server_name: leaf\njetstream { domain: leaf }\n"+
			"leafnodes { remotes: [{url: \"nats://%s\"}] }", testenv.Address(t)),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			space := spaceOn(t, config)
			q, err := queue.Open(t.Context(), space)
			require.NoError(t, err)
			work(t, space, echo)
			// Together the results are more than the small servers can store.
			for i := range 100 {
				task := bytes.Repeat([]byte{byte(i)}, 100_000)
				require.NoError(t, q.Call(t.Context(), task, want(string(task))))
			}
			assert.ErrorIs(t, q.Call(t.Context(), make([]byte, space.MaxMessage()+1), want("")), parallel.ErrOneByOne)
			_, err = queue.Open(t.Context(), space)
			assert.NoError(t, err)
		})
	}
}

func TestALastingRefusalGivesTheServersReason(t *testing.T) {
	for reason, config := range map[string]string{
		"jetstream not enabled":             "",
		"not enabled for account":           "jetstream: on\nno_auth_user: u\naccounts { A { users: [{user: u}] } }",
		"insufficient storage":              "jetstream { max_file_store: 100KB }",
		"maximum number of streams reached": brokertest.Limited("max_streams: 1"),
		"max_payload is 4096":               "jetstream: on\nmax_payload: 4KB",
		"replicas > 1 not supported":        "jetstream: on",
	} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			space := spaceOn(t, config)
			if config == "jetstream: on" {
				space.Replicas = 3
			}
			_, err := queue.Open(t.Context(), space)
			assert.ErrorIs(t, err, queue.ErrRefused)
			assert.ErrorContains(t, err, reason)
		})
	}
}

func TestAWorkerThatCannotStoreEndsTheJob(t *testing.T) {
	t.Parallel()
	space, q := open(t)
	space.Patience = time.Millisecond
	require.NoError(t, space.JetStream.DeleteStream(t.Context(), space.Stream("results")))
	_, err := space.JetStream.CreateStream(t.Context(), jetstream.StreamConfig{
		Name: space.Stream("results"), Subjects: []string{space.Subject("result.*")}, MaxMsgSize: 1,
	})
	require.NoError(t, err)
	worked := make(chan error)
	go func() { worked <- queue.Work(t.Context(), space, 1, echo) }()
	// The caller may hear the first result, although it is not stored.
	for i := 0; err == nil; i++ {
		err = q.Call(t.Context(), fmt.Append(nil, "task", i), func([]byte) error { return nil })
	}
	for _, err := range []error{err, <-worked} {
		assert.ErrorIs(t, err, queue.ErrRefused)
		assert.ErrorContains(t, err, "message size exceeds maximum")
	}
}

func TestOnlyAServerThatIsConnectedUsesUpPatience(t *testing.T) {
	t.Parallel()
	server := brokertest.Start(t, "")
	space := queue.Space{JetStream: brokertest.Dial(t, server), Patience: time.Millisecond}
	err := space.Retry(t.Context(), "storing", func(context.Context) error { return context.DeadlineExceeded })
	assert.ErrorIs(t, err, queue.ErrRefused)
	assert.ErrorContains(t, err, "does not answer")

	server.Shutdown()
	require.Eventually(t, space.JetStream.Conn().IsReconnecting, time.Minute, time.Millisecond)
	attempts := 0
	assert.NoError(t, space.Retry(t.Context(), "storing", func(context.Context) error {
		if attempts++; attempts < 3 {
			return context.DeadlineExceeded
		}
		return nil
	}))
}
