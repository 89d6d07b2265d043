package swarm

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/internal/repotest"
)

func serve(t *testing.T) *natsserver.Server { return external(t, "jetstream: on") }

func open(t *testing.T, server *natsserver.Server, game hopper.Game, opts *Options) *Hub {
	hub, err := Open(t.Context(), connect(t, server), game, new(hopper.Pool), opts)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, hub.Close()) })
	return hub
}

func join(t *testing.T, server *natsserver.Server, game hopper.Game, spool string, opts *Options) *Client {
	client, err := Join(connect(t, server), game, spool, opts)
	require.NoError(t, err)
	t.Cleanup(client.Close)
	return client
}

func state(t *testing.T, r hopper.Repository) hopper.State {
	s, err := r.State(t.Context())
	require.NoError(t, err)
	return s
}

func TestHubConforms(t *testing.T) {
	t.Parallel()
	repotest.Run(t, func(t *testing.T, game hopper.Game) hopper.Repository { return open(t, serve(t), game, nil) })
}

func TestClientConforms(t *testing.T) {
	t.Parallel()
	repotest.Run(t, func(t *testing.T, game hopper.Game) hopper.Repository {
		server := serve(t)
		open(t, server, game, nil)
		return join(t, server, game, t.TempDir(), nil)
	})
}

func TestBadMessagesAreRefusedAndTheRunGoesOn(t *testing.T) {
	t.Parallel()
	server, game, spool := serve(t), repotest.Game(t), t.TempDir()
	hub, client := open(t, server, game, nil), join(t, server, game, spool, nil)
	for _, subject := range []string{turnsSubject, claimsSubject} {
		for _, text := range []string{
			"", "junk", strings.Repeat("[", 900_000), `{"Version":2}`, `{"Version":1,"Known":-1}`,
			`{"Version":1,"Take":{"Fitness":-1}}`,
			`{"Version":1,"Put":{"work":{"turns":-5}}}`, `{"Version":1,"Put":{"child":{"id":1,"points":[[1]],"scores":[1,1]}}}`,
			`{"version":1,"find":{"value":14,"points":[[1,0,0,0],[0,1,0,0]]},"Known":-1}`,
		} {
			r, err := client.place.call(t.Context(), subject, []byte(text), time.Minute)
			require.NoError(t, err)
			assert.NotEmpty(t, r.Refused, "%s %.50s", subject, text)
		}
	}
	find := repotest.Search(t, game).Finds[0]
	boast := find
	boast.Value++
	require.NoError(t, client.Record(t.Context(), boast))
	assert.Equal(t, hopper.State{}, state(t, hub))
	kept, err := filepath.Glob(filepath.Join(spool, "*", "*.refused"))
	require.NoError(t, err)
	assert.Len(t, kept, 1)
	require.NoError(t, client.Record(t.Context(), find))
	assert.Len(t, state(t, hub).Finds, 1)
}

func TestFindsWaitForTheHubAndOutliveIt(t *testing.T) {
	t.Parallel()
	server, game, spool := serve(t), repotest.Game(t), t.TempDir()
	first := join(t, server, game, spool, nil)
	result, err := hopper.Search(t.Context(), game, &hopper.Options{Turns: 3, Repository: first})
	require.NoError(t, err)
	assert.Empty(t, result.Finds, "nothing is acknowledged")
	first.Close()
	waiting := len(state(t, &first.own).Finds)
	require.Positive(t, waiting)

	hub, second := open(t, server, game, nil), join(t, server, game, spool, nil)
	require.Eventually(t, func() bool {
		files, err := os.ReadDir(second.spool.dir)
		return err == nil && len(files) == 0
	}, time.Minute, 5*time.Millisecond)
	_, err = hopper.Search(t.Context(), game, &hopper.Options{Turns: 1, Repository: second})
	require.NoError(t, err)
	require.NoError(t, hub.Close())
	require.GreaterOrEqual(t, len(state(t, hub).Finds), waiting)

	next := open(t, server, game, nil)
	assert.Equal(t, state(t, hub), state(t, next))
	assert.Equal(t, hub.Entries(), next.Entries())
	assert.Empty(t, state(t, open(t, server, game, &Options{Name: "other"})).Finds)
}

// counter is a guide whose weights are the number of its lessons.
type counter struct{ atomic.Int64 }

func (*counter) Weigh(_ *hopper.Question, weights []float64) {
	for i := range weights {
		weights[i] = 1
	}
}
func (c *counter) Learn(*hopper.Question, hopper.Outcome) { c.Add(1) }
func (c *counter) MarshalBinary() ([]byte, error)         { return json.Marshal(c.Load()) }
func (c *counter) UnmarshalBinary(data []byte) error {
	var n int64
	_, err := fmt.Sscan(string(data), &n)
	c.Store(n)
	return err
}

func TestHopsGoToTheHubAndWeightsComeBack(t *testing.T) {
	t.Parallel()
	server, game := serve(t), repotest.Game(t)
	var teacher, copied counter
	hub := open(t, server, game, &Options{Guide: &teacher})
	client := join(t, server, game, t.TempDir(), &Options{Guide: &copied})
	game.Moves = []hopper.Move{hopper.Hop{Guide: client.Guide()}}
	ctx, stop := context.WithCancel(t.Context())
	_, err := hopper.Search(ctx, game, &hopper.Options{Repository: client, Workers: 1, Progress: func(hopper.Result) {
		if teacher.Load() > 0 {
			stop()
		}
	}})
	require.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, copied.Load(), "only the hub learns")
	require.NoError(t, hub.save(t.Context()))
	require.Eventually(t, func() bool { return copied.Load() > 0 }, time.Minute, 5*time.Millisecond)
}

func FuzzMessages(f *testing.F) {
	game := repotest.Game(f)
	find := repotest.Search(f, game).Finds[0]
	claimed, _ := json.Marshal(claim{version, find})
	child := &hopper.Entry{ID: 1, Points: find.Points, Scores: []float64{1, 2}}
	put, _ := json.Marshal(request{Version: version, Put: &hopper.Report{Child: child}})
	f.Add(claimed)
	f.Add(put)
	f.Add([]byte(`{"Version":1,"Known":3,"Take":{"Fitness":1}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		hub := &Hub{Pool: new(hopper.Pool), place: place{game: game}}
		hub.weights.Store(new(string))
		_, err := hub.answer(t.Context(), data)
		require.NoError(t, err)
		// Whatever was taken in must not stop a search.
		if len(hub.Entries()) > 0 {
			_, err = hopper.Search(t.Context(), game, &hopper.Options{Turns: 2, Repository: hub.Pool})
			require.NoError(t, err)
		} else if got, err := hub.verify(t.Context(), data); err == nil {
			require.Len(t, got.Points, 7)
			require.LessOrEqual(t, got.Value, 14)
		}
	})
}
