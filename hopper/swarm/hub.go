package swarm

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/facetwork/facetwork/hopper"
)

// A Pool is where a hub keeps the run at hand: a [hopper.Pool], or a run directory.
type Pool interface {
	hopper.Repository
	Holds(hopper.Find) bool
	Entries() []hopper.Entry
	Restore([]hopper.Entry, hopper.State)
}

// A Hub is the [hopper.Repository] of a swarm, which it serves to the clients.
type Hub struct {
	Pool
	place   place
	epoch   uint64
	objects *objects
	samples chan []sample
	weights atomic.Pointer[string]
	// refusal is the first of the server's, which ends the hub's service.
	refusal atomic.Pointer[error]

	recording     sync.Mutex
	serving       sync.RWMutex // held for reading by each answer
	subscriptions []*nats.Subscription
	stop          context.CancelFunc
	running       sync.WaitGroup
}

const (
	saveInterval  = 10 * time.Second
	findsPerReply = 16
)

// Open adds to pool what JetStream holds of an earlier run of the game, checking each
// find exactly, and serves it until Close. A swarm must have one hub at a time.
func Open(ctx context.Context, js jetstream.JetStream, game hopper.Game, pool Pool, opts *Options) (*Hub, error) {
	place, err := newPlace(js, game, opts)
	if err != nil {
		return nil, err
	}
	if err := place.require(place.minMessage()); err != nil {
		return nil, err
	}
	h := &Hub{Pool: pool, place: place, epoch: rand.Uint64(), samples: make(chan []sample, 4)}
	h.weights.Store(new(string))
	if err := h.load(ctx); err != nil {
		return nil, err
	}
	ctx, h.stop = context.WithCancel(context.WithoutCancel(ctx))
	answers := map[string]func(context.Context, []byte) (reply, error){turnsSubject: h.answer, claimsSubject: h.judge}
	for subject, answer := range answers {
		s, err := js.Conn().Subscribe(place.gameSubject(subject), func(msg *nats.Msg) { h.respond(ctx, msg, answer) })
		if err != nil {
			return nil, errors.Join(err, h.Close())
		}
		h.subscriptions = append(h.subscriptions, s)
	}
	h.running.Go(func() { h.maintain(ctx) })
	_ = js.Conn().Flush() // clients that come too early try again
	return h, nil
}

// respond leaves a message unanswered if the fault is the hub's, so that it is sent again.
func (h *Hub) respond(ctx context.Context, msg *nats.Msg, answer func(context.Context, []byte) (reply, error)) {
	h.serving.RLock()
	defer h.serving.RUnlock()
	if ctx.Err() != nil || h.refusal.Load() != nil {
		return
	}
	r, err := answer(ctx, msg.Data)
	var data []byte
	if err == nil {
		data, err = r.encode(h.place.maxMessage())
	}
	if err == nil {
		err = msg.Respond(data)
	}
	if r.Refused != "" {
		h.place.warnf("a message was refused: %s", r.Refused)
	} else if err != nil && ctx.Err() == nil && !errors.Is(err, ErrRefused) && h.place.JetStream.Conn().IsConnected() {
		h.place.warnf("a message was left unanswered: %v", err)
	}
}

// encode leaves finds for the next reply until this one is within the limit.
func (r reply) encode(limit int) ([]byte, error) {
	for {
		data, err := json.Marshal(r)
		if len(data) <= limit || len(r.Finds) <= 1 {
			return data, err
		}
		r.Finds = r.Finds[:len(r.Finds)-1]
		r.Known--
	}
}

func (h *Hub) answer(ctx context.Context, data []byte) (r reply, err error) {
	var q request
	if err = json.Unmarshal(data, &q); err == nil {
		err = h.place.check(&q)
	}
	if err != nil {
		return reply{Refused: err.Error()}, nil
	}
	if q.Put != nil {
		err = h.Put(ctx, *q.Put)
	} else if q.Take != nil {
		r.Entry, err = h.Take(ctx, q.Take.Fitness, rand.New(rand.NewPCG(q.Take.Seed, 0)))
	}
	if len(q.Samples) > 0 && h.place.Guide != nil {
		select {
		case h.samples <- q.Samples:
		default:
		}
	}
	state, failure := h.State(ctx)
	if q.Epoch != h.epoch || q.Known > len(state.Finds) {
		q.Known = 0
	}
	r.Epoch, r.Work, r.Known = h.epoch, state.Work, min(q.Known+findsPerReply, len(state.Finds))
	r.Finds, r.Weights = state.Finds[q.Known:r.Known], *h.weights.Load()
	r.Hungry = h.place.Guide != nil && len(h.samples) == 0
	return r, errors.Join(err, failure)
}

func (h *Hub) judge(ctx context.Context, data []byte) (reply, error) {
	find, err := h.verify(ctx, data)
	if ctx.Err() != nil {
		return reply{}, ctx.Err()
	} else if err != nil {
		return reply{Refused: err.Error()}, nil
	}
	// The client's figures are of the run as it last saw it.
	state, err := h.State(ctx)
	find.Seconds, find.Evaluations = state.Seconds, state.Evaluations
	if err == nil {
		err = h.Record(ctx, find)
	}
	return reply{}, err
}

func (h *Hub) verify(ctx context.Context, data []byte) (hopper.Find, error) {
	var c claim
	err := json.Unmarshal(data, &c)
	if err == nil {
		err = errors.Join(checkVersion(c.Version), h.place.checkPoints(c.Find.Points, c.Find.Origin))
	}
	if err == nil && !h.Holds(c.Find) {
		err = h.place.game.Verify(ctx, c.Find)
	}
	return c.Find, err
}

// Record implements [hopper.Repository]. The find is in JetStream before it is in the pool.
func (h *Hub) Record(ctx context.Context, find hopper.Find) error {
	h.recording.Lock()
	defer h.recording.Unlock()
	if h.Holds(find) {
		return nil
	}
	if err := h.publish(ctx, find); err != nil {
		return h.noteRefusal(err)
	}
	return h.Pool.Record(ctx, find)
}

// State implements [hopper.Repository]. Once the server has refused to store a find
// or the run, it returns [ErrRefused], so that whoever follows the hub stops.
func (h *Hub) State(ctx context.Context) (hopper.State, error) {
	state, err := h.Pool.State(ctx)
	if refusal := h.refusal.Load(); refusal != nil {
		return state, *refusal
	}
	return state, err
}

func (h *Hub) noteRefusal(err error) error {
	if errors.Is(err, ErrRefused) {
		h.refusal.CompareAndSwap(nil, &err)
	}
	return err
}

// maintain trains the guide and saves the run.
func (h *Hub) maintain(ctx context.Context) {
	ticker := time.NewTicker(saveInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case samples := <-h.samples:
			h.learn(samples)
		case <-ticker.C:
			err := h.noteRefusal(h.save(ctx))
			if errors.Is(err, ErrRefused) {
				return
			}
			if err != nil && ctx.Err() == nil {
				h.place.warnf("saving the run: %v", err)
			}
		}
	}
}

func (h *Hub) learn(samples []sample) {
	defer func() {
		if cause := recover(); cause != nil {
			h.place.warnf("the guide panicked at a sample: %v", cause)
		}
	}()
	for i := range samples {
		h.place.Guide.Learn(&samples[i].Question, samples[i].Outcome)
	}
}

// Close stops serving, and saves the run unless the server has refused. It does not close the pool.
func (h *Hub) Close() error {
	for _, s := range h.subscriptions {
		_ = s.Unsubscribe() // it fails only once the connection is closed
	}
	h.stop()
	h.running.Wait()
	h.serving.Lock()
	defer h.serving.Unlock()
	if h.refusal.Load() != nil {
		return nil
	}
	tooSlow := errors.New("the last save of the run timed out")
	ctx, cancel := context.WithTimeoutCause(context.Background(), saveInterval, tooSlow)
	defer cancel()
	return h.save(ctx)
}
