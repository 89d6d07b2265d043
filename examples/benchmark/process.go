package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// command is a process to time.
type command struct {
	cores string // as taskset takes them, or empty
	stdin string // a file, or empty
	args  []string
}

func (b *bench) ours(cores, program string, args ...string) command {
	return command{cores: cores, args: append([]string{filepath.Join(b.dir, program), "-json"}, args...)}
}

// A timing is the seconds of a process from start to exit, and those of its CPU time.
type timing struct{ wall, cpu float64 }

// run returns the output of a process, which goes to a file meanwhile.
func (b *bench) run(ctx context.Context, c command, env ...string) (t timing, output []byte, err error) {
	out, err := os.CreateTemp(b.dir, "out")
	if err != nil {
		return t, nil, err
	}
	defer func() { _, _ = out.Close(), os.Remove(out.Name()) }()
	if c.cores != "" {
		c.args = append([]string{"taskset", "-c", c.cores}, c.args...)
	}
	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	cmd.Stdout, cmd.Env = out, append(os.Environ(), env...)
	if c.stdin != "" {
		in, err := os.Open(c.stdin)
		if err != nil {
			return t, nil, err
		}
		defer func() { _ = in.Close() }()
		cmd.Stdin = in
	}
	start := time.Now()
	err = cmd.Run()
	if state := cmd.ProcessState; state != nil {
		t = timing{time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds()}
	}
	// A search that is given a number of turns ends short of its goal, with status 1.
	if err != nil && (!slices.Contains(c.args, "-turns") || cmd.ProcessState.ExitCode() != 1) {
		return t, nil, fmt.Errorf("%v: %w", c.args, err)
	}
	output, err = os.ReadFile(out.Name())
	return t, output, err
}

var errStopped = errors.New("it was stopped at its limit of CPU time")

// cpuTime returns the CPU seconds and the output of a process with one thread at work. A
// quick one is run again without the wrapper that sets the limit, for a median.
func (b *bench) cpuTime(ctx context.Context, limit float64, stdin string, args ...string) (float64, []byte, error) {
	const oneThread, quick, rounds = "GOMAXPROCS=1", 0.05, 7
	limited := append([]string{"prlimit", fmt.Sprint("--cpu=", math.Ceil(limit))}, args...)
	t, output, err := b.run(ctx, command{stdin: stdin, args: limited}, oneThread)
	if err != nil && t.cpu > math.Ceil(limit)/2 { // the kernel counts in coarser steps
		return t.cpu, nil, errStopped
	}
	if err != nil || t.cpu > quick {
		return t.cpu, output, err
	}
	all := make([]float64, rounds)
	for i := 0; i < rounds && err == nil; i++ {
		t, _, err = b.run(ctx, command{stdin: stdin, args: args}, oneThread)
		all[i] = t.cpu
	}
	return median(all), output, err
}

// race runs the commands in turn, several times over, and returns the median seconds
// by the clock and the output of each.
func (b *bench) race(ctx context.Context, rounds int, commands ...command) (seconds []float64, outputs [][]byte, err error) {
	all := make([][]float64, len(commands))
	seconds, outputs = make([]float64, len(commands)), make([][]byte, len(commands))
	for range rounds {
		for i, c := range commands {
			t, output, err := b.run(ctx, c)
			if err != nil {
				return nil, nil, err
			}
			all[i], outputs[i] = append(all[i], t.wall), output
		}
	}
	for i := range seconds {
		seconds[i] = median(all[i])
	}
	return seconds, outputs, nil
}
