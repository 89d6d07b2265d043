package estimate

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/internal/boltfile"
	"github.com/facetwork/facetwork/internal/outfile"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
)

var (
	resultsBucket = []byte("results")
	storeFormat   = boltfile.ResultsFormat("facetwork estimates", "1", resultsBucket)
)

// resumption makes a run resumable. A resumed run goes through all its input again,
// but takes from the store what was measured before, and prints to the file only
// what the file lacks. So neither file depends on the other being up to date.
type resumption struct {
	out, store string
	// results is nil without a store.
	results *boltfile.Batch
}

func (s *resumption) addFlags(app *cli.App) {
	app.Flags.StringVar(&s.out, "out", "", "write the output to this `file`; the same command resumes it, after a kill too")
	app.Flags.StringVar(&s.store, "store", "",
		"keep each polytope's result in this `file`, and reuse those there (default with -out: its name plus .store)")
}

// run calls job with the store open and the output going to its file. A job that
// is quick needs no store.
func (s *resumption) run(ctx context.Context, app *cli.App, quick bool, job func(context.Context) error) error {
	if strings.HasSuffix(s.out, ".gz") {
		return cli.UsageError("-out writes plain text, which can be resumed; gzip it when it is finished")
	}
	app.Uses(s.store)
	file, err := app.NewFile("-out", s.out)
	if err != nil {
		return err
	}
	if file != nil && !file.IsStream() {
		s.store = cmp.Or(s.store, s.out+".store")
	}
	printing := func(ctx context.Context) error {
		return file.Continue(func() error { return job(ctx) })
	}
	if s.store == "" || quick {
		err = printing(ctx)
	} else {
		err = s.withStore(ctx, printing)
	}
	switch {
	case errors.Is(err, outfile.ErrOtherOutput):
		return fmt.Errorf("%w; to resume it, give the flags and input that made it; to replace it, delete it first", err)
	case errors.Is(err, outfile.ErrNoLocks):
		return fmt.Errorf("%w (-store names another place for it)", err)
	case err != nil && ctx.Err() != nil && s.store != "":
		return fmt.Errorf("%w; the same command resumes", err)
	}
	return err
}

func (s *resumption) withStore(ctx context.Context, job func(context.Context) error) error {
	file, err := storeFormat.Open(s.store)
	if err != nil {
		return err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	s.results = file.NewBatch(resultsBucket, fail)
	err = job(ctx)
	if last := s.results.Finish(); !errors.Is(err, last) {
		err = errors.Join(err, last)
	}
	return errors.Join(err, file.Close())
}

// A slot is the place in the store of one polytope's result. It is nil without a store.
type slot []byte

// recall returns a polytope's slot, and its result if the store has one. The key
// covers all that a swarm's worker is told, and so all that the result depends on.
// It starts with the line, so that a long run writes at one end of the store.
func (p *program) recall(r polyio.Record, polytope *lattice.Polytope) (at slot, m *estimate.Result, err error) {
	if p.resume.results == nil {
		return nil, nil, nil
	}
	t := p.newTask()
	t.Polytopes = []taskPolytope{{polytope.Vertices(), r.Side}}
	hash, err := job.Key(t)
	if err != nil {
		return nil, nil, err
	}
	at = append(binary.BigEndian.AppendUint64(nil, uint64(r.Line)), hash[:16]...)
	err = p.resume.results.Get(at, func(sealed []byte) error {
		data, err := boltfile.Unseal(sealed)
		if err != nil {
			return err
		}
		results, err := job.Decode(data)
		if err != nil || check(results, 1) != nil {
			return boltfile.ErrDamaged
		}
		m = &results[0]
		return nil
	})
	return at, m, err
}

func (p *program) remember(at slot, m estimate.Result) error {
	if at == nil {
		return nil
	}
	data, err := job.Encode([]estimate.Result{m})
	if err == nil {
		p.resume.results.Put(at, boltfile.Seal(data))
	}
	return err
}
