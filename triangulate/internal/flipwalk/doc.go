// Package flipwalk walks at random among fine triangulations by flips, and can
// stay among the regular ones, which flips connect.
//
// A [Walk] is a Metropolis chain. Its equilibrium gives a triangulation the weight
// exp(-βE), where the energy E is the product of its GKZ vector with some heights.
// At β = 0 that is the uniform distribution. For large β all the weight is on
// the triangulation that the heights induce. The logarithm of the number of
// triangulations is the integral of the mean energy between these two ends,
// which [Walk.Cycle] measures in both directions.
//
// Floats choose the steps, but whether a step is regular is decided exactly.
package flipwalk
