package batch_test

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/estimate/batch"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
)

const weights = "5 1 1 1 1 1\n18 1 1 1 6 9\n14 1 2 3 3 5\n"

// counts returns the exact count of each record, or "-" for one that is dropped.
func counts(t *testing.T, text string, opts *batch.Options) (all []string, _ error) {
	for e, err := range batch.FRST(t.Context(), polyio.Read(strings.NewReader(text), "list", nil), opts) {
		switch {
		case err != nil:
			return all, err
		case e.Result == nil:
			all = append(all, "-")
		default:
			all = append(all, e.Result.Exact.String())
		}
	}
	return all, nil
}

func TestAStoreSparesTheWorkers(t *testing.T) {
	want, err := counts(t, weights, nil)
	require.NoError(t, err)
	var worker batch.Worker
	polytopes := 0
	options := &batch.Options{Store: filepath.Join(t.TempDir(), "store"), Filter: lattice.Filter{H11: lattice.Between(1, 1)}}
	options.Remote = func(ctx context.Context, task batch.Task, accept func([]estimate.Result) error) error {
		polytopes += len(task.Polytopes)
		results, err := worker.Work(ctx, task)
		assert.Error(t, accept(results[1:]), "one is missing")
		assert.Error(t, accept(make([]estimate.Result, len(results))), "they are blank")
		return cmp.Or(err, accept(results))
	}
	got, err := counts(t, weights, options)
	require.NoError(t, err)
	assert.Equal(t, []string{want[0], "-", "-"}, got)

	options.Filter = lattice.Filter{}
	got, err = counts(t, weights, options)
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.Equal(t, 3, polytopes, "each is sent once")
}

func TestAnErrorFollowsTheResultsBeforeIt(t *testing.T) {
	refuse := func(context.Context, batch.Task, func([]estimate.Result) error) error { return errors.ErrUnsupported }
	for _, remote := range []batch.Remote{nil, refuse} {
		got, err := counts(t, "[[1,0],[0,1],[-1,-1]]\n[[1,0],[0,1],[-5,-7]]\n", &batch.Options{Remote: remote})
		assert.Equal(t, []string{"1"}, got)
		assert.ErrorContains(t, err, "list:2: the polytope is not reflexive")
	}
}

func TestARecordWhoseSideIsOpenIsRefused(t *testing.T) {
	open := errors.New("open")
	records := func(yield func(polyio.Record, error) bool) {
		yield(polyio.Record{Points: []lattice.Point{{1, 0}, {0, 1}, {-1, -1}}, SideOpen: open}, nil)
	}
	var last error
	for _, last = range batch.FRST(t.Context(), records, nil) {
	}
	assert.ErrorIs(t, last, open)
}
