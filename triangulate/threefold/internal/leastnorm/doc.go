// Package leastnorm finds, in floating point, the shortest x with A x >= 1 for a
// sparse matrix A. It proves nothing: it returns multipliers, with which the
// caller can.
//
// The method is Goldfarb and Idnani's dual active-set method, for the identity as
// Hessian. It starts at x = 0 and makes one violated row after another hold with
// equality, letting go of the rows whose multipliers reach zero. The active rows
// are kept as a QR factorisation, so that rounding errors grow with the condition
// of A and not with its square.
package leastnorm
