package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// echoTime is how long a signal counts as a copy of the first. The timeout command,
// for one, signals both its child and the child's process group.
const echoTime = 500 * time.Millisecond

// stopAtSignal calls stop at Ctrl-C, SIGTERM or SIGHUP. A second
// Ctrl-C or SIGTERM kills the program.
func stopAtSignal(stop context.CancelCauseFunc) {
	ctx, restoreDefault := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// Under nohup the program must go on. A closing terminal may send several
	// hangups, so they are caught for good.
	if !signal.Ignored(syscall.SIGHUP) {
		ctx, _ = signal.NotifyContext(ctx, syscall.SIGHUP)
	}
	context.AfterFunc(ctx, func() {
		// The same signal has ended whatever reads our output, and the files are still to be written.
		signal.Ignore(syscall.SIGPIPE)
		stop(context.Cause(ctx))
		time.AfterFunc(echoTime, restoreDefault)
	})
}
