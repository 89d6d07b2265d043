// Command torchbench times the training of the network of eql.PaperOptions beside
// the same network in PyTorch, on one thread each.
//
//	go run ./eql/internal/torchbench [-python /usr/bin/python3] [-steps N] [BATCH...]
//
// The time of eql is that of a whole call of Train, in float64. The time of PyTorch
// is that of its training loop alone, in its default float32. Each is the fastest
// of five rounds, as other work on the machine only ever adds time.
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"time"

	"github.com/facetwork/facetwork/eql"
)

//go:embed train.py
var script string

const rows, rounds = 10000, 5

// run is the outcome of one side. The error shows that both learn alike.
type run struct{ seconds, rmse float64 }

func timeEQL(batch, steps int) (run, error) {
	rng, d := rand.New(rand.NewPCG(1, 1)), &eql.Data{}
	for range rows {
		x := make([]float64, 22)
		for j := range x {
			x[j] = rng.NormFloat64()
		}
		d.X, d.Y = append(d.X, x), append(d.Y, 8+x[0]*x[1]+x[2]*x[2]+x[3])
	}
	opts := eql.PaperOptions()
	opts.Batch, opts.Steps, opts.Workers = batch, steps, 1
	seconds := math.Inf(1)
	for range rounds {
		start := time.Now()
		m, err := eql.Train(context.Background(), d, opts)
		if err != nil {
			return run{}, err
		}
		seconds, opts.Start = min(seconds, time.Since(start).Seconds()), m
	}
	e, err := eql.Score(opts.Start, d)
	return run{seconds, e.RMSE}, err
}

func timeTorch(python string, batch, steps int) (r run, version string, err error) {
	cmd := exec.Command(python, "-c", script,
		strconv.Itoa(rows), strconv.Itoa(batch), strconv.Itoa(steps), strconv.Itoa(rounds))
	cmd.Env, cmd.Stderr = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return r, "", fmt.Errorf("running PyTorch (Debian: python3-torch): %w", err)
	}
	_, err = fmt.Sscan(string(out), &version, &r.seconds, &r.rmse)
	return r, version, err
}

func main() {
	python := flag.String("python", "/usr/bin/python3", "a Python that has PyTorch")
	steps := flag.Int("steps", 3000, "updates in a round")
	flag.Parse()
	runtime.GOMAXPROCS(1)
	batches := flag.Args()
	if len(batches) == 0 {
		batches = []string{"32", "128", "256", "512"}
	}
	for _, arg := range batches {
		batch, err := strconv.Atoi(arg)
		if err != nil {
			log.Fatal(err)
		}
		ours, err := timeEQL(batch, *steps)
		if err != nil {
			log.Fatal(err)
		}
		theirs, version, err := timeTorch(*python, batch, *steps)
		if err != nil {
			log.Fatal(err)
		}
		perSample := 1e9 / float64(batch**steps)
		fmt.Printf("batch %4d  eql %5.0f ns/sample (RMS %.3f)  torch %s %6.0f ns/sample (RMS %.3f)  %.1fx\n",
			batch, ours.seconds*perSample, ours.rmse, version, theirs.seconds*perSample, theirs.rmse, theirs.seconds/ours.seconds)
	}
}
