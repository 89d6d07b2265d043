package swarm_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/games"
	"github.com/facetwork/facetwork/hopper/swarm"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Here the server, the hub and one client share a process. In earnest, each machine
// connects to a cluster by its URL.
func Example() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "swarm"))
	defer func() { _ = os.RemoveAll(dir) }()
	s := must(server.NewServer(&server.Options{JetStream: true, StoreDir: dir, DontListen: true}))
	s.Start()
	defer s.Shutdown()
	js := must(jetstream.New(must(nats.Connect("", nats.InProcessServer(s)))))
	defer js.Conn().Close()
	game, goal := must(games.Monotone(7, 4)), hopper.Goal{Value: 14}

	hub := must(swarm.Open(ctx, js, game, new(hopper.Pool), nil))
	defer func() { _ = hub.Close() }()

	client := must(swarm.Join(js, game, dir, nil))
	defer client.Close()
	go func() { must(hopper.Search(ctx, game, &hopper.Options{Goal: goal, Repository: client})) }()

	result := must(hopper.Follow(ctx, game, &hopper.Options{Goal: goal, Repository: hub}))
	fmt.Println(result.Best.Value)
	// Output: 14
}

// Any function can be a job. A library's option Remote takes what job.Remote returns.
func ExampleJob() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	dir := must(os.MkdirTemp("", "swarm"))
	defer func() { _ = os.RemoveAll(dir) }()
	access := swarm.Access{TokenFile: filepath.Join(dir, "token")}
	if err := os.WriteFile(access.TokenFile, []byte(rand.Text()), 0o600); err != nil {
		log.Fatal(err)
	}
	job := swarm.Job[int, int]{Name: "square 1", Do: func(_ context.Context, n int) (int, error) { return n * n, nil }}

	server := must(swarm.Listen("127.0.0.1:0", filepath.Join(dir, "state"), access))
	defer server.Close()
	remote := job.Remote(must(swarm.OpenQueue(ctx, server, nil)))

	worker := must(swarm.Dial(ctx, server.Address, access)) // on any machine
	defer worker.Close()
	go func() { _ = swarm.Work(ctx, worker, 0, []swarm.AnyJob{job}, nil) }()

	err := remote(ctx, 12, func(square int) error {
		fmt.Println(square)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 144
}
