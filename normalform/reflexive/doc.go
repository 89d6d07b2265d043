// Package reflexive generates the reflexive polytopes of dimensions 2, 3 and 4,
// which Kreuzer and Skarke classified, without any data file.
//
// [Generate] lists all of them up to a given h11, and [Sample] draws some at
// random where the whole list is too long. Both return a [List], which yields
// each polytope on the M side, in PALP's normal form and with the header of the
// Kreuzer-Skarke list.
//
// Both walk from the simplex of projective space, adding and dropping lattice
// points. Generate tells polytopes apart by an invariant and stops when it has as
// many as Kreuzer and Skarke counted, which proves the list complete. The counts
// only say when to stop and where to look: no polytope is taken from anywhere but
// the walk. docs/lists.md has the method.
package reflexive
