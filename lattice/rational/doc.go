// Package rational holds full-dimensional polytopes with rational vertices: their
// facets, graphs, volume and polar, and cddlib's file formats. Everything in it is
// exact, for input of any degeneracy. [FromLattice] and [ToLattice] convert to and
// from a [lattice.Polytope].
//
// A Polytope never changes and is safe for concurrent use. The slices and numbers
// that its methods return are its own, and the caller must not change them; only
// Floats returns a copy. Constructors copy their input.
package rational
