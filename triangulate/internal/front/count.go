package front

import (
	"context"
	"math/big"
	"slices"
	"sync/atomic"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/triangulate/internal/listindex"
)

// Count returns the number of triangulations.
//
// Fronts are handled in layers of equal covered weight, each front with the
// number of ways to reach it, and a layer is freed as it is read. New fronts are
// only appended, to one of a layer's shards by their hash; equal ones are merged
// when the shard is read, in a table small enough to stay in cache. Shards are
// also what workers share out, so nothing is locked.
func (t *Table) Count(ctx context.Context, limits Limits) (exact.Int, error) {
	shards := 1
	for size := 256; size < t.NumSimplices() && shards < 256; size *= 2 {
		shards *= 4
	}
	// What a worker holds for itself is not counted, since the outcome must not depend
	// on their number. So they are few enough, and their chunks short enough, to keep
	// that within an eighth of the memory.
	memory := orUnlimited(limits.Memory)
	counters := make([]*counter, min(int64(parallel.Workers(limits.Workers)), int64(shards), 1+memory/memoryPerWorker))
	each := memory / int64(len(counters))
	chunkSize := int(min(max(each/openChunks/32, minChunk), maxChunk))
	maxSpare := int(min(each/32/int64(2*chunkSize), 1<<14))
	for i := range counters {
		counters[i] = &counter{stepper: t.newStepper(), shards: shards, chunkSize: chunkSize, maxSpare: maxSpare}
	}
	counters[0].expand(0, nil, exact.New(1))

	meter := parallel.Meter{Report: limits.Progress}
	var fronts, held, freed atomic.Int64
	held.Store(t.bytes)
	for layer := 1; slices.ContainsFunc(counters, func(c *counter) bool { return layer < len(c.layers) }); layer++ {
		var inboxes [][]shard
		for _, c := range counters {
			if layer < len(c.layers) && c.layers[layer] != nil {
				inboxes, c.layers[layer] = append(inboxes, c.layers[layer]), nil
			}
		}
		if inboxes == nil {
			continue
		}
		err := parallel.For(ctx, len(counters), shards, func(worker, i int) error {
			c := counters[worker]
			freed.Add(c.merge(inboxes, i))
			for from := 0; from < len(c.ways); from += tickFronts {
				to := min(from+tickFronts, len(c.ways))
				for f := from; f < to; f++ {
					c.expand(layer, c.merged.List(f), c.ways[f])
				}
				written := c.written
				c.written = 0
				// A quarter more allows for the ends of chunks, and for the workers.
				bytes := held.Add(written)
				if limits.Passed(fronts.Add(int64(to-from)), bytes+bytes/4) {
					return ErrBudget
				}
				if ctx.Err() != nil {
					return context.Cause(ctx)
				}
			}
			meter.Add(int64(len(c.ways)))
			return nil
		})
		if err != nil {
			return exact.Int{}, err
		}
		held.Add(-freed.Swap(0))
	}
	var total exact.Int
	for _, c := range counters {
		total = total.Add(c.complete)
	}
	return total, nil
}

// shard is a list of chunks of records. A record is the length of a front, the
// number of 16-bit digits of its count, the front, and the digits, lowest first.
type shard struct {
	open []uint16
	full [][]uint16
}

const (
	minChunk, maxChunk = 64, 1024
	// openChunks is about the most that a worker has: one for each shard of a few layers.
	openChunks      = 1 << 12
	memoryPerWorker = 32 * openChunks * minChunk
)

// counter is one worker of Count.
type counter struct {
	*stepper
	shards              int
	layers              [][]shard
	spare               [][]uint16
	maxSpare, chunkSize int
	written             int64
	complete            exact.Int

	merged listindex.Index
	ways   []exact.Int
	digits []uint16
}

// merge reads shard i of each inbox into merged and ways, and returns its bytes.
func (c *counter) merge(inboxes [][]shard, i int) (size int64) {
	c.merged.Reset()
	c.ways = c.ways[:0]
	for _, inbox := range inboxes {
		for _, chunk := range append(inbox[i].full, inbox[i].open) {
			size += 2 * int64(len(chunk))
			for rest := chunk; len(rest) > 0; {
				mid := 2 + int(rest[0])
				end := mid + int(rest[1])
				ways := fromDigits(rest[mid:end])
				if f, isNew := c.merged.Add(rest[2:mid]); isNew {
					c.ways = append(c.ways, ways)
				} else {
					c.ways[f] = c.ways[f].Add(ways)
				}
				rest = rest[end:]
			}
			if chunk != nil && len(c.spare) < c.maxSpare {
				c.spare = append(c.spare, chunk[:0])
			}
		}
		inbox[i] = shard{}
	}
	return size
}

func (c *counter) expand(layer int, front []uint16, ways exact.Int) {
	c.digits = appendDigits(c.digits[:0], ways)
	for c.from(front); c.next(); {
		if len(c.front) == 0 {
			c.complete = c.complete.Add(ways)
			continue
		}
		to := layer + c.move.weight
		for len(c.layers) <= to {
			c.layers = append(c.layers, nil)
		}
		if c.layers[to] == nil {
			c.layers[to] = make([]shard, c.shards)
		}
		s, size := &c.layers[to][int(listindex.Hash(c.front))&(c.shards-1)], 2+len(c.front)+len(c.digits)
		if len(s.open)+size > cap(s.open) {
			c.renew(s)
		}
		s.open = append(append(append(s.open, uint16(len(c.front)), uint16(len(c.digits))), c.front...), c.digits...)
		c.written += 2 * int64(size)
	}
}

func (c *counter) renew(s *shard) {
	if s.open != nil {
		s.full = append(s.full, s.open)
	}
	if last := len(c.spare) - 1; last >= 0 {
		s.open, c.spare = c.spare[last], c.spare[:last]
	} else {
		s.open = make([]uint16, 0, c.chunkSize)
	}
}

func appendDigits(digits []uint16, x exact.Int) []uint16 {
	if v, ok := x.Int64(); ok {
		for ; v > 0; v >>= 16 {
			digits = append(digits, uint16(v))
		}
		return digits
	}
	bytes := x.Big().FillBytes(make([]byte, (x.BitLen()+15)/16*2))
	for i := len(bytes); i > 0; i -= 2 {
		digits = append(digits, uint16(bytes[i-2])<<8|uint16(bytes[i-1]))
	}
	return digits
}

func fromDigits(digits []uint16) exact.Int {
	if len(digits) < 4 || len(digits) == 4 && digits[3] < 1<<15 {
		var v int64
		for i, d := range digits {
			v |= int64(d) << (16 * uint(i) % 64)
		}
		return exact.New(v)
	}
	bytes := make([]byte, 0, 2*len(digits))
	for _, d := range slices.Backward(digits) {
		bytes = append(bytes, byte(d>>8), byte(d))
	}
	return exact.FromBig(new(big.Int).SetBytes(bytes))
}
