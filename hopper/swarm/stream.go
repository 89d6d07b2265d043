package swarm

import (
	"context"
	"errors"

	"github.com/nats-io/nats.go/jetstream"
)

// The bounds on the size of a stream that has one.
const (
	maxStream = 1 << 30
	minStream = 1 << 20
)

// ensure makes a stream or brings it up to date, with the replicas and the size that
// suit the server. A stream that discards old messages keeps up to 1 GiB. One that
// discards new ones has a size only if the account demands that, and never loses any.
func (s space) ensure(ctx context.Context, config jetstream.StreamConfig) (stream jetstream.Stream, err error) {
	err = s.retry(ctx, "making the stream "+config.Name, func(ctx context.Context) error {
		// Only this request tells a server without JetStream from one that is slow.
		if _, err := s.JetStream.AccountInfo(ctx); err != nil {
			return err
		}
		config.Replicas = max(s.Replicas, 1)
		if s.Replicas == 0 && s.JetStream.Conn().ConnectedClusterName() != "" {
			config.Replicas = 3
		}
		stream, err = s.sized(ctx, config)
		if s.Replicas == 0 && hasCode(err, notClustered) { // a lone leaf node has a cluster's name too
			config.Replicas = 1
			stream, err = s.sized(ctx, config)
		}
		return err
	})
	return stream, err
}

// sized gives a stream that needs a size at most half of what the server would
// reserve for it, so that the other streams have room too.
func (s space) sized(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	least := int64(minStream)
	if config.Discard == jetstream.DiscardNew {
		stream, err := s.JetStream.CreateOrUpdateStream(ctx, config)
		if !hasCode(err, boundRequired) {
			return stream, err
		}
		// A size below what the stream holds would drop its oldest messages.
		stream, err = s.JetStream.Stream(ctx, config.Name)
		if err == nil {
			least = max(least, int64(stream.CachedInfo().State.Bytes))
		} else if !errors.Is(err, jetstream.ErrStreamNotFound) {
			return nil, err
		}
	}
	for config.MaxBytes = 2 * max(maxStream, least); ; config.MaxBytes = max(config.MaxBytes/2, least) {
		_, err := s.JetStream.CreateOrUpdateStream(ctx, config)
		if err == nil {
			config.MaxBytes = max(config.MaxBytes/2, least)
			return s.JetStream.UpdateStream(ctx, config)
		}
		if !lacksRoom(err) || config.MaxBytes == least {
			return nil, err
		}
	}
}
