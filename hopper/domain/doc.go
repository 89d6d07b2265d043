// Package domain has the places where the vertices of a [hopper.Game] may lie:
// [Sphere], [Box], [Lattice] and [Planes]. A game without a domain has all of space.
//
// Each decides exactly whether a point belongs to it, so a find's vertices are in
// the domain and not merely near it.
package domain
