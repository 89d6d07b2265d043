// Package estimate says how many fine regular star triangulations (FRSTs) a
// reflexive polytope has: for a 4-polytope, how many ways there are to resolve
// its Calabi-Yau hypersurface by a toric variety.
//
// [FRST] always returns proven lower and upper bounds. Where the budget allows
// it returns the exact number; beyond that, an estimate sampled from the FRSTs
// themselves, with a 95% interval; and where no sampler can vouch for an interval,
// the bounds, with a higher lower bound at 99% confidence if one is found.
// [Result.Method] says which.
//
// Budgets count work and not time, so a result depends on the polytope, the effort
// and the seed, and not on the machine's speed, the workers or the coordinates.
//
// The points triangulated are those of [triangulate.ToricPoints], and
// triangulations are not identified under automorphisms. The limits of the
// estimates and the proofs of the bounds are in docs/triangulations.md.
package estimate
