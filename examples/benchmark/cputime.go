package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"time"
)

var errStopped = errors.New("it was stopped at its limit of CPU time")

// cpuTime returns the CPU seconds and the output of a process with one thread at work. A
// quick one is run again without the wrapper that sets the limit, for a median.
func cpuTime(ctx context.Context, limit time.Duration, stdin string, args ...string) (float64, []byte, error) {
	allowed := math.Ceil(limit.Seconds())
	seconds, output, err := runOnce(ctx, stdin, append([]string{"prlimit", fmt.Sprint("--cpu=", allowed)}, args...))
	if err != nil && seconds > allowed/2 { // the kernel counts in coarser steps
		return seconds, nil, errStopped
	}
	const quick, rounds = 0.05, 7
	if err != nil || seconds > quick {
		return seconds, output, err
	}
	all := make([]float64, rounds)
	for i := 0; i < rounds && err == nil; i++ {
		all[i], _, err = runOnce(ctx, stdin, args)
	}
	return median(all), output, err
}

func runOnce(ctx context.Context, stdin string, args []string) (seconds float64, output []byte, err error) {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
	if stdin != "" {
		text, err := os.ReadFile(stdin)
		if err != nil {
			return 0, nil, err
		}
		cmd.Stdin = bytes.NewReader(text)
	}
	output, err = cmd.Output()
	if cmd.ProcessState != nil {
		seconds = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	}
	return seconds, output, err
}
