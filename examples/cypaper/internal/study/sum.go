package study

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/examples/internal/chart"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/twoface"
)

// Logarithms to base 10 for the polytope with h11 = 491.
const (
	// The paper's equation 17.
	claim, claimError = 10_505.2, 292.6
	// Demirtas, McAllister and Rios-Tascon bound the FRSTs from above.
	publishedFRSTs = 928.19
	// MacFadden, Orevkov and Stepniczka bound the classes by 2-faces on both sides.
	publishedLow, publishedHigh = 276, 296
)

const sumCaption = "This polytope dominates the sum over the whole list, in the paper and in the published bounds. All " +
	"figures are log10. The published upper bound on FRSTs is by Demirtas, McAllister and Rios-Tascon (arXiv:2008.01730), " +
	"and the others by MacFadden, Orevkov and Stepniczka (arXiv:2602.16909). Theirs count 2-face triangulations up to " +
	"automorphism, which here differs by at most a factor of 2."

const claimCaption = "The paper's headline against what can be proved. It gives 10^(%s) as the number of FRSTs of this " +
	"polytope, and so of the whole list. That is impossible: a regular triangulation is fixed by its GKZ vector, and " +
	"counting those vectors, with a construction for the lower end, puts log10 of the number at %s. The paper's value is " +
	"too large by at least %s orders of magnitude. Nor is it right as a product over the facets, since three of its " +
	"factors exceed their own bounds in the table of equation 16. A quadratic fitted to facets of at most %d points says " +
	"nothing about facets of hundreds."

// finalSum puts our figures for the largest polytope beside the paper's and the
// published bounds. products are log10 of the facet product by the paper's networks.
func (s *study) finalSum(ctx context.Context, p *lattice.Polytope, products []float64) error {
	proven, err := estimate.FRST(ctx, p, &estimate.Options{BoundsOnly: true, Classes: true, Workers: s.Workers})
	if err != nil {
		return err
	}
	config, err := triangulate.ToricPoints(ctx, p)
	if err != nil {
		return err
	}
	twoFaces, err := s.sampleTwoFaces(ctx, config)
	if err != nil {
		return err
	}
	frsts, err := s.sampleFRSTs(ctx, config)
	if err != nil {
		return err
	}
	t := s.Section.Add("The final sum", sumCaption, "Quantity", "The paper", "Published since", "Ours")
	row := func(quantity, paper, published, ours string) {
		t.Row(quantity, paper, published, ours)
		if published != missing {
			quantity += " (published: " + published + ")"
		}
		s.Headline("h11 = 491: log10 "+quantity, paper, ours)
	}
	paper := decimal(claim, 1) + " ± " + decimal(claimError, 1)
	row("FRSTs, proven bounds", paper, fmt.Sprint(publishedLow, " to ", publishedFRSTs), provenBounds(proven.Number))
	row(fmt.Sprintf("FRSTs, sampled lower bound at %.0f%% confidence", 100*triangulate.Confidence), missing, missing, frsts)
	published := fmt.Sprint(publishedLow, " to ", publishedHigh)
	row("2-face triangulations, proven bounds", missing, published, provenBounds(*proven.TwoFace))
	row("2-face triangulations, estimate", missing, missing, twoFaces)
	row("facet product, the paper's network", paper, missing, spread(products, 0))

	lower, upper := proven.Log10Bounds()
	excess := decimal(math.Floor(claim-upper), 0)
	caption := fmt.Sprintf(claimCaption, paper, provenBounds(proven.Number), excess, s.mostPointsSeen())
	s.Figure("Equation 17", caption, 7,
		chart.Spans("h11 = 491", "log10",
			chart.Span{Name: "FRSTs, our proven bounds", Low: lower, High: upper},
			chart.Span{Name: "the published bounds", Low: publishedLow, High: publishedFRSTs},
			chart.Span{Name: "the paper's extrapolation", Low: claim - claimError, High: claim + claimError},
			chart.Span{Name: "its network retrained, five seeds", Low: slices.Min(products), High: slices.Max(products)}))
	return nil
}

func provenBounds(n estimate.Number) string {
	lower, upper := n.Log10Bounds()
	return fmt.Sprintf("%.2f to %.2f", math.Floor(100*lower)/100, math.Ceil(100*upper)/100)
}

// outOfReach stands for a figure that sampling could not vouch for.
const outOfReach = "out of reach"

func (s *study) sampleTwoFaces(ctx context.Context, c *triangulate.Configuration) (string, error) {
	o := &twoface.Options{StdErr: 0.15, Seed: s.Seed, Workers: s.Workers}
	if s.thin > 1 {
		o.Width, o.Draws, o.Budget = 1, 1, 1
	}
	e, err := twoface.EstimateCount(ctx, c, o)
	if triangulate.OutOfReach(err) {
		return outOfReach, nil
	}
	return decimal(e.Log10, 2) + " ± " + decimal(e.StdErr, 2), err
}

// frstBudget pays for one heating of a walk among the FRSTs.
const frstBudget = 40_000_000

// sampleFRSTs returns the confident lower bound that a short walk gives.
func (s *study) sampleFRSTs(ctx context.Context, c *triangulate.Configuration) (string, error) {
	walk, err := triangulate.AnnealCount(ctx, c, &triangulate.Options{
		Fine: true, Regular: true, Star: true, Budget: frstBudget / int64(s.thin), Seed: s.Seed, Workers: s.Workers,
	})
	if err != nil && !triangulate.OutOfReach(err) {
		return "", err
	}
	if walk.AtLeast == 0 {
		return outOfReach, nil
	}
	return decimal(math.Floor(10*walk.AtLeast)/10, 1), nil
}
