// Package rational gives the searches their exact polytopes. The type is that of
// [github.com/facetwork/facetwork/lattice/rational], which describes it and converts
// it to and from a lattice polytope. This package adds what only searches need: points
// from floats, and inequalities kept in their order.
package rational
