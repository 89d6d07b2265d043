// Package lp is the module's one linear program. For sparse integer rows A it
// decides which of Ville's alternatives holds, and proves it:
//
//   - some x >= 0 has A x > 0, or
//   - some y >= 0, not zero, has y A <= 0.
//
// A dual simplex method in floating point, on a sparse factorisation of its
// basis, proposes x or y, and the proposal is checked exactly. If the check
// fails, the same method runs with twice the digits, and then in integers. Rows
// may be added to a solved [System] or exchanged for others, and systems may be
// copied, so a search or a random walk pays a few pivots for each step and not a
// new solve.
package lp
