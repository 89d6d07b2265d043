// Package separate guesses, in floating point, which generators of a pointed cone
// are extremal. It proves nothing: with each guess comes what the caller needs to
// prove it.
//
// A generator is projected on the cone of the others by Lawson and Hanson's method
// for non-negative least squares. Either nothing is left of it, or what is left
// gives a separating hyperplane. The metric is that of the Dikin ellipsoid at an
// interior point of the dual cone. In it, most generators are separated after a
// few steps, long before the projection is complete.
package separate
