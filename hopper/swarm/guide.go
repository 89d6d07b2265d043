package swarm

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/facetwork/facetwork/hopper"
)

// samplesPerOutcome is how many hops of each outcome a client sends in a second.
// Improving hops are rare, and a plain sample would hold hardly any.
const samplesPerOutcome = 16

// Guide returns the guide for this client's [hopper.Hop], or nil if [Options.Guide] was.
// It weighs with the hub's latest weights, and sends the hub what it is told.
func (c *Client) Guide() hopper.Guide {
	if c.place.Guide == nil {
		return nil
	}
	return clientGuide{c}
}

type clientGuide struct{ c *Client }

func (p clientGuide) Weigh(q *hopper.Question, weights []float64) { p.c.place.Guide.Weigh(q, weights) }

func (p clientGuide) Learn(q *hopper.Question, outcome hopper.Outcome) {
	p.c.mu.Lock()
	defer p.c.mu.Unlock()
	kept := &p.c.samples[outcome]
	// Hops in a row share their polytope, so the common outcomes are thinned.
	if len(*kept) == samplesPerOutcome || outcome != hopper.Improved && rand.IntN(64) > 0 {
		return
	}
	s := sample{*q, outcome}
	s.Points, s.Planes, s.Through = clone(q.Points), clone(q.Planes), slices.Clone(q.Through)
	*kept = append(*kept, s)
}

func clone(rows [][]float64) (copied [][]float64) {
	for _, row := range rows {
		copied = append(copied, slices.Clone(row))
	}
	return copied
}

// exchangeSamples sends the samples, and loads the hub's weights unless they have
// the given digest. It returns the digest of those now in use.
func (c *Client) exchangeSamples(ctx context.Context, loaded string) string {
	if c.place.Guide == nil {
		return loaded
	}
	var q request
	c.mu.Lock()
	if c.last.Hungry {
		q.Samples = slices.Concat(c.samples[:]...)
	}
	clear(c.samples[:])
	c.mu.Unlock()
	// Only the first are sent if they are too many for a message.
	rand.Shuffle(len(q.Samples), func(i, j int) { q.Samples[i], q.Samples[j] = q.Samples[j], q.Samples[i] })
	r, ok := c.ask(ctx, q)
	if !ok || r.Weights == "" || r.Weights == loaded {
		return loaded
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	objects, err := c.place.JetStream.ObjectStore(ctx, c.place.streamName(c.place.tag))
	if err != nil {
		return loaded
	}
	data, err := objects.GetBytes(ctx, guideObject)
	if err != nil {
		return loaded // they are being replaced, or the server is away
	}
	if err := c.place.Guide.UnmarshalBinary(data); err != nil {
		c.place.warnf("the hub's weights were refused: %v", err)
	}
	return r.Weights
}
