package main

import (
	"context"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/estimate/batch"
	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/jobs/generate"
	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/hopper/swarm"
	"github.com/facetwork/facetwork/normalform/census"
	"github.com/facetwork/facetwork/normalform/reflexive"
)

// The number in a job's name must change whenever its results do, since they are stored.
var (
	estimateJob = swarm.Job[batch.Task, []estimate.Result]{Name: batch.JobName, Do: new(batch.Worker).Work}
	censusJob   = swarm.Job[census.Task, census.Result]{Name: "census 2", Do: census.Work}
	labelJob    = swarm.Job[features.Task, []features.Sample]{Name: "label 1", Do: features.Work}
	generateJob = swarm.Job[reflexive.Task, []find]{Name: "generate 1", Do: explore}
)

// A find is a [reflexive.Find] that travels without the names of its fields, since
// there are millions.
type find struct {
	_           struct{} `cbor:",toarray"`
	Key         uint64
	H11         int
	Coordinates []byte
}

func explore(ctx context.Context, task reflexive.Task) (packed []find, err error) {
	finds, err := reflexive.Work(ctx, task)
	for _, f := range finds {
		packed = append(packed, find{Key: f.Key, H11: f.H11, Coordinates: f.Coordinates})
	}
	return packed, err
}

func generateProgram(remote func(context.Context, reflexive.Task, func([]find) error) error,
) (*cli.App, func(context.Context) error) {
	return generate.Program(func(ctx context.Context, task reflexive.Task, accept func([]reflexive.Find) error) error {
		return remote(ctx, task, func(packed []find) error {
			finds := make([]reflexive.Find, len(packed))
			for i, f := range packed {
				finds[i] = reflexive.Find{Key: f.Key, H11: f.H11, Coordinates: f.Coordinates}
			}
			return accept(finds)
		})
	})
}
