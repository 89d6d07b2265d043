package swarm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/facetwork/facetwork/hopper"
)

type checkpoint struct {
	Version int            `json:"version"`
	Work    hopper.Work    `json:"work"`
	Entries []hopper.Entry `json:"entries"`
}

// storedFinds opens the stream of finds, and returns its messages.
func (h *Hub) storedFinds(ctx context.Context) ([][]byte, error) {
	p := h.place
	stream, err := p.ensure(ctx, jetstream.StreamConfig{
		Name: p.streamName(p.tag + "_finds"), Description: p.game.Name, Subjects: []string{p.gameSubject("finds")},
		Discard: jetstream.DiscardNew,
	})
	if err != nil {
		return nil, err
	}
	return p.messages(ctx, stream, p.gameSubject("finds"))
}

// messages returns what a stream has under a subject, in order.
func (p place) messages(ctx context.Context, stream jetstream.Stream, subject string) (all [][]byte, err error) {
	for next, more := uint64(1), true; more && err == nil; {
		err = p.retry(ctx, "reading the run", func(ctx context.Context) error {
			msg, err := stream.GetMsg(ctx, next, jetstream.WithGetMsgSubject(subject))
			switch {
			case errors.Is(err, jetstream.ErrMsgNotFound):
				more = false
			case err != nil:
				return err
			default:
				all, next = append(all, msg.Data), msg.Sequence+1
			}
			return nil
		})
	}
	return all, err
}

// load gives the pool and the stream each other's finds. For the rest, it takes
// whichever has come further.
func (h *Hub) load(ctx context.Context) (err error) {
	if err := h.loadFinds(ctx); err != nil {
		return err
	}
	if h.objects, err = openObjects(ctx, h.place); err != nil {
		return err
	}
	if err := h.loadRun(ctx); err != nil {
		return fmt.Errorf("the stored run of %q: %w", h.place.game.Name, err)
	}
	return context.Cause(ctx)
}

func (h *Hub) loadFinds(ctx context.Context) error {
	stored, err := h.storedFinds(ctx)
	if err != nil {
		return err
	}
	var inStream hopper.Pool
	for _, data := range stored {
		find, err := h.verify(ctx, data)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			h.place.warnf("a stored find is left out: %v", err)
		} else if err := errors.Join(inStream.Record(ctx, find), h.Pool.Record(ctx, find)); err != nil {
			return err
		}
	}
	state, err := h.State(ctx)
	for _, find := range state.Finds {
		if err == nil && !inStream.Holds(find) {
			err = h.publish(ctx, find)
		}
	}
	return err
}

func (h *Hub) loadRun(ctx context.Context) error {
	data, err := h.objects.get(ctx, runObject)
	if errors.Is(err, errIncomplete) {
		data, err = h.earlierRun(ctx)
	}
	if err != nil || data == nil {
		return err
	}
	var saved checkpoint
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	if err := checkVersion(saved.Version); err != nil {
		return err
	}
	state, err := h.State(ctx)
	if err != nil || saved.Work.Turns <= state.Turns {
		return err
	}
	h.Restore(saved.Entries, hopper.State{Work: saved.Work, Finds: state.Finds})
	if h.place.Guide == nil {
		return nil
	}
	data, err = h.objects.get(ctx, guideObject)
	if errors.Is(err, errIncomplete) {
		h.place.warnf("the stored guide is incomplete, so a new one is trained")
		return nil
	}
	if err != nil || data == nil {
		return err
	}
	return h.place.Guide.UnmarshalBinary(data)
}

// earlierRun returns the furthest whole checkpoint that has lost its name, or nil.
// The client library of NATS leaves one behind when it names an object whose chunks
// were refused, and version 1 of the store was also written with that.
func (h *Hub) earlierRun(ctx context.Context) (furthest []byte, err error) {
	subjects, err := h.objects.unnamed(ctx)
	if err != nil {
		return nil, err
	}
	turns := int64(0)
	for _, subject := range subjects {
		data, err := h.objects.chunks(ctx, subject)
		if err != nil {
			return nil, err
		}
		var saved checkpoint
		if json.Unmarshal(data, &saved) == nil && saved.Work.Turns > turns {
			furthest, turns = data, saved.Work.Turns
		}
	}
	h.place.warnf("the last checkpoint is incomplete; the run keeps all its finds, and goes on from turn %d", turns)
	return furthest, nil
}

func (h *Hub) publish(ctx context.Context, find hopper.Find) error {
	data, err := json.Marshal(claim{version, find})
	if err != nil {
		return err
	}
	msg := &nats.Msg{Subject: h.place.gameSubject("finds"), Data: data}
	return h.place.publish(ctx, "storing a find", msg, digest(data))
}

func (h *Hub) save(ctx context.Context) error {
	state, err := h.State(ctx)
	if err != nil {
		return err
	}
	data, err := json.Marshal(checkpoint{version, state.Work, h.Entries()})
	if err == nil {
		err = h.objects.put(ctx, runObject, data)
	}
	if err != nil || h.place.Guide == nil {
		return err
	}
	data, err = h.place.Guide.MarshalBinary()
	if err != nil || digest(data) == *h.weights.Load() {
		return err
	}
	if err := h.objects.put(ctx, guideObject, data); err != nil {
		return err
	}
	h.weights.Store(new(digest(data)))
	return nil
}
