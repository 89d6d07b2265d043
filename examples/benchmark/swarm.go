package main

import (
	"bufio"
	"bytes"
	"context"
	secure "crypto/rand"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/estimate/batch"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/search"
	"github.com/facetwork/facetwork/hopper/swarm"
	"github.com/facetwork/facetwork/lattice/polyio"
)

// served is a running swarm serve.
type served struct {
	*exec.Cmd
	address, token string
	out            bytes.Buffer
}

func (b *bench) serve(ctx context.Context, args ...string) (*served, error) {
	state, err := os.MkdirTemp(b.dir, "state")
	if err != nil {
		return nil, err
	}
	token := filepath.Join(state, "token")
	if err := os.WriteFile(token, []byte(secure.Text()), 0o600); err != nil {
		return nil, err
	}
	args = append(append([]string{"serve"}, args...), "-json", "-listen", "127.0.0.1:0", "-state", state, "-token-file", token)
	s := &served{Cmd: exec.CommandContext(ctx, filepath.Join(b.dir, "swarm"), args...), token: token}
	s.Stdout = &s.out
	stderr, err := s.StderrPipe()
	if err == nil {
		err = s.Start()
	}
	if err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(stderr).ReadString('\n')
	var ok bool
	if _, s.address, ok = strings.Cut(strings.TrimSpace(line), "swarm work at "); !ok {
		return nil, errors.Join(errors.New(line), err)
	}
	return s, nil
}

func (s *served) seconds() float64 {
	return (s.ProcessState.UserTime() + s.ProcessState.SystemTime()).Seconds()
}

// swarm times estimate on every 64th polytope of v26.gz with one and with two one-core workers.
// The server runs beside them.
func (b *bench) swarm(ctx context.Context) error {
	var text []byte
	read := 0
	for r, err := range polyio.ReadFile(b.v26(), nil) {
		if err == nil && read%64 == 0 {
			text, err = polyio.AppendKS(text, r.Points, *r.Header)
		}
		if err != nil {
			return err
		}
		read++
	}
	list := filepath.Join(b.dir, "list")
	if err := os.WriteFile(list, text, 0o600); err != nil {
		return err
	}
	var seconds [2]float64
	var outputs [2][]byte
	for i := range seconds {
		start := time.Now()
		s, err := b.serve(ctx, "estimate", list)
		if err != nil {
			return err
		}
		var workers errgroup.Group
		for core := range i + 1 {
			workers.Go(exec.CommandContext(ctx, "taskset", "-c", fmt.Sprint(core),
				filepath.Join(b.dir, "swarm"), "work", "-url", s.address, "-token-file", s.token).Run)
		}
		if err := errors.Join(s.Wait(), workers.Wait()); err != nil {
			return err
		}
		seconds[i], outputs[i] = time.Since(start).Seconds(), s.out.Bytes()
		b.printf("  %d workers: %d polytopes in %.1f s; the server used %.1f s",
			i+1, bytes.Count(outputs[i], []byte("\n")), seconds[i], s.seconds())
	}
	if !bytes.Equal(outputs[0], outputs[1]) {
		return errors.New("the output depends on the number of workers")
	}
	b.printf("two one-core workers against one: ratio %.2f", seconds[0]/seconds[1])
	return nil
}

// The crowd's size, and how long its workers sleep in place of a turn or a task.
const (
	crowdSize = 200
	turnTime  = 400 * time.Millisecond
)

// crowd measures a server under workers that have their own connections and send real
// messages, but sleep in place of computing.
func (b *bench) crowd(ctx context.Context) error {
	setup, err := search.Problem{Game: search.Hirsch, Dim: 5}.Setup(b.app.Seed, 1)
	if err != nil {
		return err
	}
	var units atomic.Int64
	turns := func(ctx context.Context, conn *swarm.Conn) error {
		client, err := swarm.Join(conn, setup.Game, filepath.Join(b.dir, "spool"), nil)
		if err != nil {
			return err
		}
		defer client.Close()
		for random := rand.New(rand.NewPCG(rand.Uint64(), 0)); ctx.Err() == nil && err == nil; units.Add(1) {
			_, err = client.Take(ctx, 0, random)
			time.Sleep(turnTime)
			child := &hopper.Entry{ID: random.Uint64() | 1, Points: setup.Game.Start(random), Scores: []float64{random.Float64()}}
			err = errors.Join(err, client.Put(ctx, hopper.Report{Child: child, Work: hopper.Work{Turns: 1}}))
		}
		return err
	}
	if err := b.crowded(ctx, "turns", &units, turns, "hirsch"); err != nil {
		return err
	}
	// One real result stands for all, so the server's output means nothing here.
	var once sync.Once
	var results []estimate.Result
	var failure error
	job := swarm.Job[batch.Task, []estimate.Result]{Name: batch.JobName}
	job.Do = func(ctx context.Context, task batch.Task) ([]estimate.Result, error) {
		once.Do(func() { results, failure = new(batch.Worker).Work(ctx, task) })
		time.Sleep(turnTime)
		units.Add(1)
		return results, failure
	}
	tasks := func(ctx context.Context, conn *swarm.Conn) error {
		return swarm.Work(ctx, conn, 1, []swarm.AnyJob{job}, nil)
	}
	return b.crowded(ctx, "tasks", &units, tasks, "estimate", "-tasks", fmt.Sprint(2*crowdSize), b.v26())
}

func (b *bench) crowded(ctx context.Context, unit string, units *atomic.Int64,
	work func(context.Context, *swarm.Conn) error, job ...string,
) error {
	const period = 8 * time.Second
	s, err := b.serve(ctx, job...)
	if err != nil {
		return err
	}
	working, stop := context.WithTimeout(ctx, period)
	defer stop()
	var crowd errgroup.Group
	var messages atomic.Uint64
	units.Store(0)
	for range crowdSize {
		crowd.Go(func() error {
			conn, err := swarm.Dial(ctx, s.address, swarm.Access{TokenFile: s.token})
			if err != nil {
				return err
			}
			defer conn.Close()
			err = work(working, conn)
			if working.Err() == nil {
				return err
			}
			stats := conn.Conn().Stats()
			messages.Add(stats.InMsgs + stats.OutMsgs)
			return nil
		})
	}
	err = crowd.Wait()
	status, failure := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid))
	if err := errors.Join(err, failure, s.Process.Kill()); err != nil {
		return err
	}
	_ = s.Wait() // it was killed
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	rate, load := float64(units.Load())/period.Seconds(), s.seconds()/period.Seconds()
	b.printf("%s, %d workers: %.0f %s and %.0f messages a second; "+
		"the server took %.0f%% of a core and %s kB, so one core would feed about %.0f",
		job[0], crowdSize, rate, unit, float64(messages.Load())/period.Seconds(),
		100*load, strings.Fields(peak)[0], rate*turnTime.Seconds()/load)
	return nil
}
