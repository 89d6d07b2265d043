// Package learned predicts the label of a facet, the number N of its fine
// triangulations, in about a millisecond and without triangulating it.
//
// [Features] spreads a weight over all simplices that a triangulation might use,
// as a mean-field theory would, and measures the entropy of that. [Formula] is a
// short formula in those entropies, found by package eql on facets that appear by
// h11 = 11. [Predict] adds an interval calibrated on other facets, and refuses a
// facet larger than those unless told to extrapolate.
//
// The product of a polytope's labels, which estimate.Predict forms, is an upper
// bound on its fine regular star triangulations and not their number.
// docs/learning.md has the method, and docs/performance.md the measured errors.
package learned

//go:generate go run ./retrain -dir models
