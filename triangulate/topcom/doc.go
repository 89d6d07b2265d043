// Package topcom runs Jörg Rambau's TOPCOM as a [triangulate.Backend], for
// cross-checks and benchmarks. Nothing else in the module needs it installed.
//
// The wrapper hands TOPCOM only what it handles well: distinct homogeneous
// points of full rank. It uses the programs that find all triangulations, not
// those that follow flips from a seed, which miss other components, and never
// runs it on a lone simplex. It passes symmetries only when orbits are asked for, and
// checks every triangulation that comes back. A cancelled call kills its
// process. Options for budgets, workers and progress are ignored.
//
// It is tested against TOPCOM 1.1.2. It also reads the output of 0.17 and of the
// build that comes with CYTools, for which the tests use stand-ins.
package topcom
