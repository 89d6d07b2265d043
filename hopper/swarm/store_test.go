package swarm

import (
	"bytes"
	"context"
	"encoding/json"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/internal/repotest"
)

func search(t *testing.T, game hopper.Game, r hopper.Repository) {
	_, err := hopper.Search(t.Context(), game, &hopper.Options{Turns: 3, Workers: 1, Repository: r})
	require.NoError(t, err)
}

// refuseChunks has the server take an object's record, and none of its larger chunks.
func refuseChunks(t *testing.T, hub *Hub) {
	config := hub.objects.stream.CachedInfo().Config
	config.MaxMsgSize = 500
	_, err := hub.place.JetStream.UpdateStream(t.Context(), config)
	require.NoError(t, err)
}

func TestARefusedChunkLeavesTheLastCheckpoint(t *testing.T) {
	t.Parallel()
	server, game := serve(t), repotest.Game(t)
	hub := open(t, server, game, &Options{Patience: time.Millisecond})
	search(t, game, hub)
	require.NoError(t, hub.save(t.Context()))
	saved := hub.Entries()
	search(t, game, hub)
	finds := state(t, hub).Finds

	refuseChunks(t, hub)
	require.ErrorIs(t, hub.noteRefusal(hub.save(t.Context())), ErrRefused)
	_, err := hopper.Follow(t.Context(), game, &hopper.Options{Repository: hub})
	assert.ErrorContains(t, err, "message size exceeds maximum")
	require.NoError(t, hub.Close())

	next := open(t, server, game, &Options{Warn: func(message string) { assert.Fail(t, message) }})
	assert.Equal(t, saved, next.Entries())
	assert.Equal(t, finds, state(t, next).Finds)
}

func TestAStoreThatTheClientLibrarySpoiledOpens(t *testing.T) {
	t.Parallel()
	server, game := serve(t), repotest.Game(t)
	hub := open(t, server, game, nil)
	search(t, game, hub)
	require.NoError(t, hub.Close())

	// This is what the library leaves when a chunk is refused: a record with no chunks.
	record, err := json.Marshal(jetstream.ObjectInfo{NUID: "refused", Size: 1, Chunks: 1, Digest: checksum([]byte("x"))})
	require.NoError(t, err)
	for _, name := range []string{runObject, guideObject} {
		_, err = hub.place.JetStream.Publish(t.Context(), hub.objects.recordSubject(name), record)
		require.NoError(t, err)
	}

	var warnings []string
	warn := func(message string) { warnings = append(warnings, message) }
	next := open(t, server, game, &Options{Guide: new(counter), Warn: warn})
	assert.Equal(t, state(t, hub), state(t, next))
	assert.Equal(t, hub.Entries(), next.Entries())
	assert.Len(t, warnings, 2)
}

func TestObjectsAreThoseOfTheClientLibrary(t *testing.T) {
	t.Parallel()
	ctx, hub := t.Context(), open(t, serve(t), repotest.Game(t), nil)
	library, err := hub.place.JetStream.ObjectStore(ctx, hub.objects.bucket)
	require.NoError(t, err)
	first, second := bytes.Repeat([]byte("first"), maxChunk), bytes.Repeat([]byte("2nd"), maxChunk)
	_, err = library.PutBytes(ctx, guideObject, first)
	require.NoError(t, err)
	got, err := hub.objects.get(ctx, guideObject)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(first, got))

	require.NoError(t, hub.objects.put(ctx, guideObject, second))
	got, err = library.GetBytes(ctx, guideObject)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(second, got))
	info, err := hub.objects.stream.Info(ctx)
	require.NoError(t, err)
	assert.EqualValues(t, 3+1, info.State.Msgs, "only the new chunks and their record are kept")
}

func TestASearchSuitsItselfToTheServer(t *testing.T) {
	t.Parallel()
	game := repotest.Game(t)
	server := external(t, "max_payload: 32KB\n"+limited("max_bytes_required: true, max_file: 16MB"))
	hub := open(t, server, game, nil)
	search(t, game, join(t, server, game, t.TempDir(), nil))
	require.NotEmpty(t, state(t, hub).Finds)
	require.NoError(t, hub.objects.put(t.Context(), guideObject, make([]byte, maxChunk)))
	require.NoError(t, hub.Close())
	assert.Equal(t, state(t, hub), state(t, open(t, server, game, nil)))

	tiny := connect(t, external(t, "jetstream: on\nmax_payload: 8KB"))
	_, err := Open(context.Background(), tiny, game, new(hopper.Pool), nil)
	assert.ErrorIs(t, err, ErrRefused)
	assert.ErrorContains(t, err, "max_payload is 8192")
}

func TestAReplyLeavesFindsThatDoNotFit(t *testing.T) {
	t.Parallel()
	find := repotest.Search(t, repotest.Game(t)).Finds[0]
	two, err := json.Marshal(reply{Finds: []hopper.Find{find, find}, Known: 6})
	require.NoError(t, err)
	got, err := reply{Finds: []hopper.Find{find, find, find, find}, Known: 8}.encode(len(two))
	require.NoError(t, err)
	assert.Equal(t, string(two), string(got))
}
