package brain

import (
	"fmt"
	"testing"

	"github.com/facetwork/facetwork/hopper"
)

func eachCase(b *testing.B, planes int, run func(*testing.B, *Brain, *hopper.Question)) {
	for _, shape := range []struct{ vertices, base, hint int }{{24, 1, 64}, {10, 0, -1}} {
		b.Run(fmt.Sprintf("vertices=%d/planes=%d", shape.vertices, planes), func(b *testing.B) {
			l, r := mustNew(b, Paper(5)), seeded(1)
			// Real weights: the zeros of a new guide are no faster, but say nothing of subnormals.
			for i := range 3 * l.training.Every {
				l.Learn(randomQuestion(r, shape.vertices, 5, 8, shape.base), hopper.Outcome(i%classes))
			}
			q := randomQuestion(r, shape.vertices, 5, planes, shape.base)
			q.Hint = shape.hint
			b.ReportAllocs()
			run(b, l, q)
		})
	}
}

func report(b *testing.B, items int, unit string) {
	b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*items), unit)
}

func BenchmarkWeigh(b *testing.B) {
	for _, planes := range []int{64, 512} {
		eachCase(b, planes, func(b *testing.B, l *Brain, q *hopper.Question) {
			weights := make([]float64, planes)
			for b.Loop() {
				l.Weigh(q, weights)
			}
			report(b, planes, "µs/plane")
		})
	}
}

// BenchmarkStep includes each sample's share of the Adam update and of the new snapshot.
func BenchmarkStep(b *testing.B) {
	eachCase(b, 8, func(b *testing.B, l *Brain, q *hopper.Question) {
		for i := range l.batch {
			l.batch[i].set(q, hopper.Outcome(i%classes))
		}
		for b.Loop() {
			l.step()
		}
		report(b, len(l.batch), "µs/sample")
	})
}

// BenchmarkStore times a call of Learn that takes no step.
func BenchmarkStore(b *testing.B) {
	eachCase(b, 8, func(b *testing.B, l *Brain, q *hopper.Question) {
		l.training.Every = 1 << 30
		for b.Loop() {
			l.Learn(q, hopper.NoBetter)
		}
	})
}
