// Package wall computes invariants of Wall data: a symmetric trilinear form and a
// linear form on a lattice, up to a change of basis.
//
// Each invariant is computed in integers and returned as a digest. Equivalent data
// have equal digests, so different digests prove data inequivalent; a collision
// can only hide a difference.
package wall
