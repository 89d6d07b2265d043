// Package polygon counts, lists and draws the fine triangulations of a lattice
// polygon.
//
// [Count] and [Graph] use a transfer matrix, in time polynomial in the length for
// a fixed width. Join each two triangles that share a vertical edge into one tile.
// A triangulation is then a heap of tiles, which can be laid from the lower
// boundary to the upper so that what is covered always lies under a chain with
// at most one vertex in each column (Kaibel and Ziegler; Orevkov). Many orders
// lay the same heap. Exactly one of them never lays a tile wholly to the left
// of the one before (Alvarez and Seidel), so the state is the chain and the
// left end of the last tile.
//
// [Partial] builds triangulations a triangle at a time, for searches. [Mesh] walks
// among them by flips, which works at any width.
package polygon
