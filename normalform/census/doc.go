// Package census sorts the facets of a list of reflexive polytopes into classes
// under lattice maps, as Altman, Carifio, Halverson and Nelson did for the
// Kreuzer-Skarke list in "Estimating Calabi-Yau Hypersurface and Triangulation
// Counts with Equation Learners".
//
// The facets are those of the N polytope, the one that is triangulated. For
// each distinct facet a census keeps the least h11 of a polytope that has it,
// how often it occurs, and in how many polytopes. h11 is computed, never taken
// from a file's header. A polytope counts once, however often and in whatever
// coordinates the input holds it. Every figure is exact.
//
// [Scan] yields an [Entry] for each polytope of a list: its h11 and its facets
// with their multiplicities. A [Census] adds entries up in memory, and [Take]
// does both. [WriteCSV] and [ReadCSV] carry the distinct facets to other
// programs. The subpackage store keeps a census on disk, and facetparquet
// writes Parquet.
package census
