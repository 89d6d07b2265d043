// Package study recomputes the paper of Altman, Carifio, Halverson and Nelson,
// section by section. Captions state the method and what the paper says; every
// number of ours in them is computed in the run.
package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/examples/internal/chart"
	"github.com/facetwork/facetwork/examples/internal/page"
	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/features/dataset"
	"github.com/facetwork/facetwork/normalform/reflexive"
)

// The default and the limits of Options.MaxH11.
const (
	DefaultMaxH11  = 8
	LeastMaxH11    = 4
	GreatestMaxH11 = reflexive.MaxCheckedH11
)

const (
	// No model sees a facet whose first h11 is over lastSeen. The data set has all
	// facets up to there, and samples of them up to lastLabelled.
	lastSeen, lastLabelled = 11, 15
	// seeds is the number of networks behind a median.
	seeds = 5
)

// Options adjusts a run. Nil and the zero value are the defaults.
type Options struct {
	// MaxH11 is the end of the census of 4-polytopes.
	MaxH11  int
	Seed    uint64
	Workers int
	// Progress, if not nil, is told of each section that is done.
	Progress func(done, total int64)

	// thin divides the sizes of data sets and the lengths of training, for tests.
	thin int
}

// study is one run.
type study struct {
	Options
	page.Builder
	// facets have dimension 3.
	facets, polygons []features.Sample
	// networks are the paper's, trained on h11 = 6 to 11 with each seed.
	networks []network
}

// Run makes the report. With an error it returns the sections finished before it.
func Run(ctx context.Context, opts *Options) (*page.Report, error) {
	s := new(study)
	if opts != nil {
		s.Options = *opts
	}
	s.MaxH11, s.thin = cmp.Or(s.MaxH11, DefaultMaxH11), cmp.Or(s.thin, 1)
	s.Report.Title = "Triangulation counts with equation learners, recomputed"
	s.Report.Introduction = fmt.Sprintf("The tables and figures of Altman, Carifio, Halverson and Nelson, “Estimating "+
		"Calabi-Yau Hypersurface and Triangulation Counts with Equation Learners”, under the paper's numbers, recomputed by "+
		"Facetwork with seed %d. A facet's label N is its number of fine triangulations, regular or not, and its h11 is the "+
		"least of a polytope that has it. MAPE is the mean absolute error of ln N in per cent, without the facets that have N "+
		"= 1. The product of a polytope's labels is an upper bound on its fine regular star triangulations (FRSTs), and not "+
		"their number. The paper's plots are known here only from its text, which the captions summarise.", s.Seed)
	return &s.Report, s.run(ctx)
}

func (s *study) run(ctx context.Context) error {
	var err1, err2 error
	s.facets, err1 = dataset.Facets()
	s.polygons, err2 = dataset.Polygons()
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	return s.Fill(ctx, s.Progress, []page.Part{
		{Title: "The facets of reflexive 4-polytopes", Fill: s.census},
		{Title: "Labels, features and ordinary learners", Fill: s.baselines},
		{Title: "The equation learner", Fill: s.equationLearner},
		{Title: "The polytope with h11 = 491", Fill: s.largest},
		{Title: "The learned formulas on large facets", Fill: s.bySize},
		{Title: "Reflexive 3-polytopes", Fill: s.threefolds},
		{Title: "Facetwork's own model", Fill: s.ownModel},
	})
}

// errorHistograms draws the errors of a model at each h11 that no model has seen.
func (s *study) errorHistograms(name, caption string, model eql.Predictor, data *eql.Data, limit float64) {
	var panels []*chart.Panel
	for h11 := lastSeen + 1; h11 <= lastLabelled; h11++ {
		var percent []float64
		part := within(data, h11, h11)
		for i, y := range part.Y {
			if y > 0 {
				percent = append(percent, 100*(model.Predict(part.X[i])-y)/y)
			}
		}
		panels = append(panels, chart.Histogram(fmt.Sprint("h11 = ", h11), "error of ln N, %", percent, -limit, limit, 40, false))
	}
	s.Figure(name, caption+" A negative error is a prediction that is too low. The outermost bars hold all errors beyond them.",
		6.5, panels...)
}

// forEach calls do with each of n indices, on so many workers, until one fails.
func (s *study) forEach(ctx context.Context, n int, do func(i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(s.Workers, runtime.GOMAXPROCS(0)))
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() error { return do(i) })
	}
	return cmp.Or(group.Wait(), context.Cause(ctx))
}
