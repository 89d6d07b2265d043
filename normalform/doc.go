// Package normalform decides when two lattice polytopes are the same in other
// coordinates, and finds their symmetries.
//
// [Linear] is the normal form under GL(n,Z) of Kreuzer and Skarke, equal entry
// for entry to what PALP's poly.x -N prints. [Affine] also allows translations,
// and identifies a flat polytope with its full-dimensional copy. Both return a
// [Form], a small comparable value that is equal exactly for equivalent
// polytopes: it is the vertex matrix itself, packed, and not a hash.
//
// [Facets] gives the forms of all facets at once, and [OfReflexive] all that a census
// needs of a reflexive polytope.
//
// The method, as Grinis and Kasprzyk describe it, has two
// steps. The matrix of lattice distances between vertices and facets is made
// lexicographically greatest, which leaves one order of the vertices for each
// of its symmetries. The form is the least Hermite normal form of the vertex
// matrix over those orders. The distances alone would not do: a polytope shares
// them with its free quotients.
//
// Every symmetry is visited, so a polytope is refused with [lattice.ErrTooLarge]
// if their number times that of its vertices and facets passes 2^25, as for the
// simplex of dimension 9 and the cube of dimension 7.
package normalform
