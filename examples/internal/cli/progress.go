package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// progress is the one line on standard error that shows how far the run is.
type progress struct {
	mu      sync.Mutex
	drawn   time.Time
	visible bool
}

// Progress returns a callback that draws a bar on standard error, or does
// nothing if that is not a terminal. A total of 0 means unknown. The bar
// replaces any earlier one, and appears only once the job has run a moment.
func (a *App) Progress(label string) func(done, total int64) {
	start := time.Now()
	return func(done, total int64) {
		if !onTerminal() || time.Since(start) < 300*time.Millisecond {
			return
		}
		a.progress.draw(func(line *strings.Builder) {
			fmt.Fprintf(line, "%s %d", label, done)
			if total > 0 {
				fmt.Fprintf(line, "/%d ", total)
				_ = mpb.BarStyle().Build().Fill(line, decor.Statistics{Current: done, Total: total, AvailableWidth: 40})
			}
			fmt.Fprintf(line, " %v", time.Since(start).Round(time.Second))
		})
	}
}

// Status keeps one line of text on standard error, if that is a terminal.
func (a *App) Status(text string) {
	if onTerminal() {
		a.progress.draw(func(line *strings.Builder) { line.WriteString(text) })
	}
}

var onTerminal = sync.OnceValue(func() bool { return term.IsTerminal(int(os.Stderr.Fd())) })

// draw replaces the line, at most ten times a second.
func (p *progress) draw(write func(*strings.Builder)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.drawn) < 100*time.Millisecond {
		return
	}
	var line strings.Builder
	write(&line)
	width, _, _ := term.GetSize(int(os.Stderr.Fd()))
	fmt.Fprintf(os.Stderr, "%s%.*s", eraseLine, cmp.Or(width, 80)-1, &line)
	p.drawn, p.visible = time.Now(), true
}

const eraseLine = "\r\x1b[K"

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.visible {
		fmt.Fprint(os.Stderr, eraseLine)
	}
	p.visible = false
}
