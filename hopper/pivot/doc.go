// Package pivot walks the graph of a polytope that is given by inequalities,
// by exact pivoting as in the simplex method.
//
// It spends one pivot on each vertex of a simple polytope. In high dimensions that is
// quicker than the module's hull, which gives no edges: see BenchmarkWalkBesideHull.
// Degenerate vertices and redundant rows are allowed.
package pivot
