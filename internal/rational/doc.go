// Package rational implements full-dimensional polytopes with rational vertices.
//
// It lies here because neither lattice nor hopper may import the other, and both
// offer the type: as lattice/rational and as hopper/rational.
package rational
