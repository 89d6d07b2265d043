package swarm

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// objects is the hub's side of a NATS object store, which any client can read: a
// stream with an object's chunks under one subject, and under another the record
// that names them. The client library sends that record without waiting for the
// chunks, so that one refused chunk spoils the object. Here the record comes last.
type objects struct {
	place  place
	bucket string
	stream jetstream.Stream
}

// maxChunk is the library's size of a chunk.
const maxChunk = 128 << 10

var errIncomplete = errors.New("the object lacks some of its chunks")

func openObjects(ctx context.Context, p place) (o *objects, err error) {
	o = &objects{place: p, bucket: p.streamName(p.tag)}
	// Direct reads stay off, since a replica that lags could answer one with an old record.
	o.stream, err = p.ensure(ctx, jetstream.StreamConfig{
		Name: "OBJ_" + o.bucket, Subjects: []string{o.chunkSubject(">"), "$O." + o.bucket + ".M.>"},
		Discard: jetstream.DiscardNew, AllowRollup: true,
	})
	return o, err
}

func (o *objects) chunkSubject(id string) string { return "$O." + o.bucket + ".C." + id }

func (o *objects) recordSubject(name string) string {
	return "$O." + o.bucket + ".M." + base64.URLEncoding.EncodeToString([]byte(name))
}

func checksum(data []byte) string {
	hash := sha256.New()
	hash.Write(data)
	return jetstream.GetObjectDigestValue(hash)
}

// put replaces an object whole or not at all.
func (o *objects) put(ctx context.Context, name string, data []byte) error {
	what := "saving the " + name
	record := jetstream.ObjectInfo{
		ObjectMeta: jetstream.ObjectMeta{Name: name},
		Bucket:     o.bucket, NUID: rand.Text(), Size: uint64(len(data)), Digest: checksum(data),
	}
	for chunk := range slices.Chunk(data, min(maxChunk, o.place.maxMessage())) {
		msg := &nats.Msg{Subject: o.chunkSubject(record.NUID), Data: chunk}
		if err := o.place.publish(ctx, what, msg, fmt.Sprint(record.NUID, record.Chunks)); err != nil {
			// They would take the room that the next attempt needs, which drops them at the latest.
			_ = o.stream.Purge(ctx, jetstream.WithPurgeSubject(msg.Subject))
			return err
		}
		record.Chunks++
	}
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	msg := nats.NewMsg(o.recordSubject(name))
	msg.Data = text
	msg.Header.Set(jetstream.MsgRollup, jetstream.MsgRollupSubject)
	if err := o.place.publish(ctx, what, msg, record.NUID); err != nil {
		return err
	}
	return o.sweep(ctx)
}

// record returns nil if there is no such object.
func (o *objects) record(ctx context.Context, name string) (*jetstream.ObjectInfo, error) {
	texts, err := o.place.messages(ctx, o.stream, o.recordSubject(name))
	if err != nil || len(texts) == 0 {
		return nil, err
	}
	var record jetstream.ObjectInfo
	if err := json.Unmarshal(texts[len(texts)-1], &record); err != nil || record.Deleted {
		return nil, err
	}
	return &record, nil
}

func (o *objects) chunks(ctx context.Context, subject string) ([]byte, error) {
	chunks, err := o.place.messages(ctx, o.stream, subject)
	return slices.Concat(chunks...), err
}

// get returns nil if there is no such object.
func (o *objects) get(ctx context.Context, name string) ([]byte, error) {
	record, err := o.record(ctx, name)
	if record == nil {
		return nil, err
	}
	data, err := o.chunks(ctx, o.chunkSubject(record.NUID))
	if err == nil && checksum(data) != record.Digest {
		return nil, errIncomplete
	}
	return data, err
}

// unnamed returns the subjects of the chunks that belong to no object.
func (o *objects) unnamed(ctx context.Context) ([]string, error) {
	var subjects map[string]uint64
	err := o.place.retry(ctx, "listing the run's chunks", func(ctx context.Context) error {
		info, err := o.stream.Info(ctx, jetstream.WithSubjectFilter(o.chunkSubject(">")))
		if err == nil {
			subjects = info.State.Subjects
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, name := range []string{runObject, guideObject} {
		record, err := o.record(ctx, name)
		if err != nil {
			return nil, err
		}
		if record != nil {
			delete(subjects, o.chunkSubject(record.NUID))
		}
	}
	return slices.Sorted(maps.Keys(subjects)), nil
}

// sweep drops the chunks of objects that were replaced or never finished.
func (o *objects) sweep(ctx context.Context) error {
	subjects, err := o.unnamed(ctx)
	for _, subject := range subjects {
		if err == nil {
			err = o.place.purge(ctx, "dropping old chunks", o.stream, subject)
		}
	}
	return err
}
