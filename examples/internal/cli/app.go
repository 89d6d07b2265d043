package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/facetwork/facetwork/lattice/polyio/files"
)

// App is one run of a program. The fields set by flags are valid inside Run.
type App struct {
	// Flags takes the program's own flags.
	Flags *flag.FlagSet
	// CommandLine is what Run parses.
	CommandLine []string
	// Args are the arguments that are not flags.
	Args []string
	// Out is standard output, buffered, and flushed ten times a second.
	Out *Output
	// Builtin is set by a program that runs its built-in case, before it calls
	// NewFile. The result then replaces no file.
	Builtin bool

	JSON    bool
	Workers int
	Seed    uint64
	Timeout time.Duration

	// Tasks is how many pieces of a job to have under way at once: the Workers, unless
	// the program is served to a swarm.
	Tasks int

	progress progress
	used     []string
	files    []*files.File
	returned atomic.Bool
	exiting  sync.Mutex
}

const maxWorkers = 4096

var ballast []byte //nolint:unused // it is there to be live, not read

// New returns a program with the common flags. synopsis is what follows the
// name in the usage line.
func New(name, synopsis, description string) *App {
	a := NewWithoutJSON(name, synopsis, description)
	a.Flags.BoolVar(&a.JSON, "json", false, "print one JSON object per line instead of a table")
	return a
}

// NewWithoutJSON is [New] for a program whose output has one format only.
func NewWithoutJSON(name, synopsis, description string) *App {
	a := &App{Flags: flag.NewFlagSet(name, flag.ExitOnError), CommandLine: os.Args[1:]}
	a.Out = &Output{w: os.Stdout, progress: &a.progress}
	a.Flags.Usage = func() {
		fmt.Fprintf(os.Stderr, "usage: %s %s\n\n%s\n\n", a.Flags.Name(), synopsis, description)
		a.Flags.PrintDefaults()
	}
	a.Flags.IntVar(&a.Workers, "workers", 0, "number of workers (default: one per processor)")
	a.Flags.Uint64Var(&a.Seed, "seed", 1, "seed of all random choices")
	a.Flags.DurationVar(&a.Timeout, "timeout", 0, "stop after this long, such as 90s or 2h, as Ctrl-C does")
	return a
}

// UsageError is an error in how the program was called.
type UsageError string

func (e UsageError) Error() string { return string(e) }

// Usagef formats a [UsageError].
func Usagef(format string, args ...any) error { return UsageError(fmt.Sprintf(format, args...)) }

// Run parses the command line, calls job with a context that Ctrl-C, SIGTERM,
// SIGHUP and -timeout end, and exits.
func (a *App) Run(job func(ctx context.Context) error) {
	a.parse(a.CommandLine)
	a.exit(a.run(job))
}

// grace is how long a job has to notice that it is stopped, after [App.OnlyPrints].
const grace = 200 * time.Millisecond

// OnlyPrints says that the job keeps nothing but its standard output. When ctx ends,
// the program then exits at once, even from a step that takes no context.
func (a *App) OnlyPrints(ctx context.Context) {
	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		if !a.returned.Load() {
			a.exit(context.Cause(ctx))
		}
	})
}

func (a *App) exit(err error) {
	a.exiting.Lock() // for good
	a.progress.clear()
	err = errors.Join(err, a.Out.Flush())
	for _, f := range a.files {
		if f.Name() != f.Path {
			a.Warn(fmt.Sprintf("this run's result is in %s; %s is left as it was", f.Name(), f.Path))
		}
	}
	if err == nil {
		os.Exit(0)
	}
	a.Warn(err.Error())
	if _, usage := errors.AsType[UsageError](err); usage {
		fmt.Fprintf(os.Stderr, "run %s -h for the flags\n", a.Flags.Name())
		os.Exit(2)
	}
	os.Exit(1)
}

// parse accepts flags after file names too, as people type them.
func (a *App) parse(args []string) {
	for len(args) > 0 {
		_ = a.Flags.Parse(args) // exits on error
		rest := a.Flags.Args()
		if used := len(args) - len(rest); len(rest) == 0 || used > 0 && args[used-1] == "--" {
			a.Args = append(a.Args, rest...)
			return
		}
		a.Args, args = append(a.Args, rest[0]), rest[1:]
	}
}

func (a *App) run(job func(ctx context.Context) error) error {
	if a.Workers < 0 || a.Workers > maxWorkers {
		return Usagef("-workers must be from 1 to %d", maxWorkers)
	}
	if a.Timeout < 0 {
		return UsageError("-timeout must not be negative")
	}
	a.Workers = cmp.Or(a.Workers, runtime.GOMAXPROCS(0))
	a.Tasks = cmp.Or(a.Tasks, a.Workers)
	ctx, stop := context.WithCancelCause(context.Background())
	go a.attend(stop)
	if a.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, a.Timeout, fmt.Errorf("stopped by -timeout after %v", a.Timeout))
		defer cancel()
	}
	defer a.returned.Store(true)
	return job(ctx)
}

// attend does what only a run of some length needs. Catching signals starts two threads
// and the ballast a collection, which would each add to a run of a few milliseconds.
func (a *App) attend(stop context.CancelCauseFunc) {
	time.Sleep(10 * time.Millisecond)
	stopAtSignal(stop)
	// Streaming keeps the live heap so small that the collector would run all the time.
	// This block is never touched, and spaces collections out.
	ballast = make([]byte, 24<<20)
	for range time.Tick(100 * time.Millisecond) {
		_ = a.Out.Flush() // the error is kept, and seen at the next write
	}
}

// Warn prints a message on standard error.
func (a *App) Warn(message string) {
	a.progress.clear()
	fmt.Fprintf(os.Stderr, "%s: %s\n", a.Flags.Name(), message)
}

// LimitMemory keeps the process near the MiB of the flag -memory, which it returns in bytes.
func LimitMemory(mebibytes int64) (int64, error) {
	if mebibytes < 1 || mebibytes > 1<<30 {
		return 0, UsageError("-memory must be positive")
	}
	debug.SetMemoryLimit((mebibytes + 64) << 20) // or garbage would take as much again
	return mebibytes << 20, nil
}
