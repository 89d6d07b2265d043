package study

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/features"
)

// tabulate returns the features and labels of samples, grouped by first h11.
func tabulate(set features.Set, samples []features.Sample) (*eql.Data, error) {
	x, y, err := set.Table(samples)
	return &eql.Data{X: x, Y: y, Names: set.Names(), Groups: firstH11s(samples)}, err
}

func firstH11s(samples []features.Sample) (h11s []int) {
	for _, sample := range samples {
		h11s = append(h11s, sample.FirstH11)
	}
	return h11s
}

// within returns the rows whose first h11 is in a range.
func within(d *eql.Data, from, to int) *eql.Data {
	var rows []int
	for i, h11 := range d.Groups {
		if from <= h11 && h11 <= to {
			rows = append(rows, i)
		}
	}
	return d.Subset(rows)
}

// score is eql.Score, with measures that are NaN where there are no rows.
func score(model eql.Predictor, d *eql.Data) eql.Errors {
	e, err := eql.Score(model, d)
	nan := math.NaN()
	if err != nil {
		return eql.Errors{MAPE: nan, MSE: nan, Max: nan, MeanActual: nan, MeanPredicted: nan}
	}
	return e
}

// missing stands for a value that the paper, or the run, does not have.
const missing = "-"

func whole[T int | int64](n T) string { return message.NewPrinter(language.English).Sprintf("%d", n) }

func decimal(x float64, places int) string {
	if math.IsNaN(x) {
		return missing
	}
	return message.NewPrinter(language.English).Sprintf("%.*f", places, x)
}

func percent(part, all int64) string { return decimal(100*float64(part)/float64(all), 2) + "%" }

// printed returns entry i of one of the paper's rows, which may be too short.
func printed(row []float64, i, places int) string {
	if i >= len(row) {
		return missing
	}
	return decimal(row[i], places)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// spread gives the median and the range of an odd number of values.
func spread(values []float64, places int) string {
	if math.IsNaN(median(values)) {
		return missing
	}
	return fmt.Sprintf("%s (%s)", decimal(median(values), places), extent(values, places))
}

func extent(values []float64, places int) string {
	return decimal(slices.Min(values), places) + " to " + decimal(slices.Max(values), places)
}

func each[T any](items []T, value func(T) float64) (values []float64) {
	for _, item := range items {
		values = append(values, value(item))
	}
	return values
}
