// Package threefold computes the data of the Calabi-Yau threefold that a fine
// regular star triangulation (FRST) of a reflexive 4-polytope defines.
//
// There is a type for each thing that the data depend on:
//
//   - A [Family] belongs to the polytope. It has the divisors, an integral basis
//     of their classes and the GLSM charges.
//   - A [Threefold] belongs to the triangulations of the 2-faces. It has the
//     intersection numbers, the second Chern class and the volumes.
//   - An [Ambient] variety belongs to the whole FRST. It has heights, the
//     Stanley-Reisner ideal and the toric Mori [Cone], whose dual is the toric
//     Kähler cone with its [Tip].
//
// A [Collection] bounds from below how many threefolds are distinct.
//
// A divisor is named by the index of its point, in the order of the
// configuration; the origin keeps its index and stands for no divisor. On a
// non-favourable polytope some divisors split, and their components are numbered
// after the points. With those, the basis has all h11 classes.
//
// Every integer is exact, and every volume is the float nearest to its exact
// value. The tip is a floating-point optimum whose feasibility and gap are
// proven. The conventions and methods are in docs/threefolds.md.
package threefold
