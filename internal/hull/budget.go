package hull

import (
	"context"
	"fmt"
)

// Limits on the work of a hull, in units of about a nanosecond.
const (
	// DefaultWork is reached within a few seconds. It is for a hull that is one step
	// of a job, or that nothing can interrupt.
	DefaultWork = 1 << 31
	// LongWork is reached in about a minute. It is for a hull that the user asked for.
	LongWork = 1 << 36
)

// DefaultMemory is the most bytes that a hull holds, unless [WithMemory] says otherwise.
const DefaultMemory = 2 << 30

type memoryKey struct{}

// WithMemory returns a context under which each hull holds at most so many bytes.
func WithMemory(ctx context.Context, bytes int64) context.Context {
	return context.WithValue(ctx, memoryKey{}, bytes)
}

// budget counts the work of a hull, and looks at its context every millisecond or so.
type budget struct {
	ctx            context.Context
	spent, maxWork int64
	// check is the work at which to look next.
	check  int64
	memory int64
	// shared halves both limits, while two methods run.
	shared bool
}

const checkInterval = 1 << 19

func newBudget(ctx context.Context, maxWork int64) budget {
	memory, ok := ctx.Value(memoryKey{}).(int64)
	if !ok {
		memory = DefaultMemory
	}
	return budget{ctx: ctx, maxWork: maxWork, check: min(checkInterval, maxWork), memory: memory}
}

func (b *budget) spend(work int) error {
	b.spent += int64(work)
	if b.spent <= b.check {
		return nil
	}
	return b.look()
}

func (b *budget) share(limit int64) int64 {
	if b.shared {
		return limit / 2
	}
	return limit
}

func (b *budget) look() error {
	if b.spent > b.share(b.maxWork) {
		return ErrTooLarge
	}
	b.check = min(b.spent+checkInterval, b.maxWork)
	return context.Cause(b.ctx)
}

func (b *budget) tooMuchMemory() error {
	return fmt.Errorf("%w for %d MiB of memory", ErrTooLarge, b.memory>>20)
}
