// Package hull is the module's one exact convex hull, for input of any dimension,
// size of coordinates and degeneracy.
//
// It is the double description method, which inserts one input after another. It
// works in plain int64 until a number leaves the safe range, and goes on from there
// with integers of any size, whose signs floats settle where they can. Where many
// inputs have few facets, the hulls along the way can be vastly larger than the
// last, so a primal-dual method, which has no such trouble, runs beside it.
//
// On processors with AVX-512, small 4-polytopes are done in vector registers, with
// the same result.
package hull
