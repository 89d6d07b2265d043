package swarm

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/facetwork/facetwork/hopper"
)

// A Client is the [hopper.Repository] of a process that works for a swarm. Its
// State has only the finds that the hub has acknowledged.
type Client struct {
	place place
	spool spool
	// own stands in for the hub while that is away.
	own hopper.Pool
	// acknowledged holds the hub's finds.
	acknowledged hopper.Pool

	mu      sync.Mutex
	last    reply
	heard   time.Time // when it came
	away    time.Time // until when the hub is not asked
	samples [hopper.NoBetter + 1][]sample

	stop    context.CancelFunc
	running sync.WaitGroup
}

const (
	// fresh is how long a reply serves as the state.
	fresh = 100 * time.Millisecond
	// turnTimeout is how long an answer about a turn may take.
	turnTimeout = 2 * time.Second
)

// Join returns a client of the game's hub, which need not be there yet. Finds wait
// under the directory spoolDir, which clients may share; those that an earlier
// client left there are sent too.
func Join(js jetstream.JetStream, game hopper.Game, spoolDir string, opts *Options) (*Client, error) {
	place, err := newPlace(js, game, opts)
	if err != nil {
		return nil, err
	}
	c := &Client{place: place, spool: spool{place: place, dir: filepath.Join(spoolDir, place.Name+"-"+place.tag)}}
	if err := os.MkdirAll(c.spool.dir, 0o777); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	c.stop = stop
	c.running.Go(func() {
		for weights := ""; ctx.Err() == nil; {
			c.spool.send(ctx)
			weights = c.exchangeSamples(ctx, weights)
			sleep(ctx, time.Second)
		}
	})
	return c, nil
}

// Close stops the client. Finds that are not yet acknowledged stay in the spool.
func (c *Client) Close() {
	c.stop()
	c.running.Wait()
}

// call sends a message to the hub.
func (p place) call(ctx context.Context, subject string, data []byte, limit time.Duration) (r reply, err error) {
	msg, err := p.request(ctx, p.gameSubject(subject), data, limit)
	if err == nil {
		err = json.Unmarshal(msg.Data, &r)
	}
	return r, err
}

// ask reports false if the hub is away or refuses the request.
func (c *Client) ask(ctx context.Context, q request) (reply, bool) {
	c.mu.Lock()
	q.Version, q.Epoch, q.Known = version, c.last.Epoch, c.last.Known
	away := time.Now().Before(c.away)
	c.mu.Unlock()
	data, err := json.Marshal(q)
	for len(data) > c.place.maxMessage() && len(q.Samples) > 0 {
		q.Samples = q.Samples[:len(q.Samples)/2]
		data, err = json.Marshal(q)
	}
	if away || err != nil {
		return reply{}, false
	}
	r, err := c.place.call(ctx, turnsSubject, data, turnTimeout)
	c.mu.Lock()
	defer c.mu.Unlock()
	if errors.Is(err, context.DeadlineExceeded) {
		c.away = time.Now().Add(4 * turnTimeout) // so that most of the time goes to searching
	} else if r.Refused != "" {
		c.place.warnf("the hub refused a message: %s", r.Refused)
	}
	if err != nil || r.Refused != "" {
		return reply{}, false
	}
	for _, find := range r.Finds {
		_ = c.acknowledged.Record(ctx, find) // a Pool cannot fail
	}
	c.last, c.heard = r, time.Now()
	if len(r.Finds) > 0 {
		c.heard = time.Time{} // there may be more
	}
	return r, true
}

// Take implements [hopper.Repository].
func (c *Client) Take(ctx context.Context, fitness int, random *rand.Rand) (*hopper.Entry, error) {
	if r, ok := c.ask(ctx, request{Take: &take{fitness, random.Uint64()}}); ok {
		return r.Entry, nil
	}
	return c.own.Take(ctx, fitness, random)
}

// Put implements [hopper.Repository]. A report that the hub misses is not sent again.
func (c *Client) Put(ctx context.Context, report hopper.Report) error {
	if report.Child == nil || !report.Child.Given { // the hub has the starts already
		c.ask(ctx, request{Put: &report})
	}
	return c.own.Put(ctx, report)
}

// Record implements [hopper.Repository]. Once it returns, the find is with the hub or
// in the spool.
func (c *Client) Record(ctx context.Context, find hopper.Find) error {
	if c.own.Holds(find) {
		return nil
	}
	if err := c.spool.add(find); err != nil {
		return err
	}
	c.spool.send(ctx)
	c.ask(ctx, request{})
	return c.own.Record(ctx, find)
}

// State implements [hopper.Repository].
func (c *Client) State(ctx context.Context) (hopper.State, error) {
	c.mu.Lock()
	stale := time.Since(c.heard) > fresh
	c.mu.Unlock()
	if stale {
		c.ask(ctx, request{})
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	state, err := c.acknowledged.State(ctx)
	state.Work = c.last.Work
	return state, err
}
