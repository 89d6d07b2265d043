package topcom

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"iter"
	"os/exec"
	"strings"
	"time"
)

// ErrNotInstalled is returned when TOPCOM's programs are not on the PATH.
var ErrNotInstalled = errors.New("TOPCOM is not installed: on Debian or Ubuntu run 'apt-get install topcom'; " +
	"elsewhere build it from https://www.wm.uni-bayreuth.de/de/team/rambau_joerg/TOPCOM/ and put its programs on the PATH")

// find looks for a program under Debian's name and then under its own.
func find(program string) (string, error) {
	for _, name := range []string{"topcom-" + program, program} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("no program %s: %w", program, ErrNotInstalled)
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-300):]
	return len(p), nil
}

// run yields the lines that a program prints, and then its failure if it fails.
// Standard error is noisy on success, and errors may go to either stream, so
// the exit status decides and the message quotes both. The end of standard error
// is left in stderr.
func run(ctx context.Context, stderr *tail, input, program string, args ...string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		path, err := find(program)
		if err != nil {
			yield("", err)
			return
		}
		child, kill := context.WithCancel(ctx)
		defer kill()
		cmd := exec.CommandContext(child, path, args...)
		cmd.Stdin, cmd.Stderr, cmd.WaitDelay = strings.NewReader(input), stderr, time.Second
		stdout, err := cmd.StdoutPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			yield("", errors.Join(context.Cause(ctx), err))
			return
		}
		// A wrapper script's own children would keep the pipe open.
		context.AfterFunc(child, func() { _ = stdout.Close() })
		lines, last, wanted := bufio.NewScanner(stdout), "", true
		lines.Buffer(nil, 1<<26)
		for wanted && lines.Scan() {
			last = lines.Text()
			wanted = yield(last, nil)
		}
		if !wanted || lines.Err() != nil {
			kill()
		}
		switch err := errors.Join(lines.Err(), cmd.Wait()); {
		case !wanted || err == nil:
		case ctx.Err() != nil:
			yield("", context.Cause(ctx))
		default:
			yield("", fmt.Errorf("%s failed (%w); it last printed %.300q and %q", program, err, last, stderr.text))
		}
	}
}

// output returns all that a program prints, and the end of its standard error.
func output(ctx context.Context, input, program string, args ...string) (stdout, stderr string, err error) {
	var all strings.Builder
	var end tail
	for line, err := range run(ctx, &end, input, program, args...) {
		if err != nil {
			return "", "", err
		}
		all.WriteString(line + "\n")
	}
	return all.String(), string(end.text), nil
}
