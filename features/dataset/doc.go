// Package dataset holds labelled facets, ready for training. Importing it adds
// 2.9 MB to a program. The polytopes behind it are those that Kreuzer and Skarke
// classified; the census and the labels are this module's, and every label is an
// exact count.
//
// [Polygons] has every facet of a reflexive 3-polytope. [Facets] has all 142,257
// facets of reflexive 4-polytopes with a first h11 up to 11, and 5,000 at each
// first h11 from 12 to 15.
//
// Those 20,000 were drawn uniformly, before any was labelled, from the facets that are
// new at each h11 in the census of the complete lists. docs/learning.md has the commands
// that remake both files.
package dataset
