// Package front counts, lists and samples triangulations by advancing a front.
//
// A triangulation is built one simplex at a time, always on the least side that
// is still open, so it is built in exactly one way. What may be placed next
// depends only on the open sides, the front, and not on what lies behind them.
// Partial triangulations with equal fronts are therefore merged, which is how
// 10^7 triangulations are counted through 10^5 fronts. Nothing relies on flips,
// so triangulations that no flip reaches are found too.
//
// After each choice, every side with a single possible simplex is covered at
// once, and a front with a side that has none is dropped. That leaves about a
// fifth of the fronts.
//
// A fan is filled one cone at a time. The sides that lead into later cones only wait
// in the front, so a step costs what it would in its own cone alone.
//
// Regularity does depend on what lies behind the front, so lists of regular
// triangulations merge nothing. They carry a linear program with one row for
// each closed ridge inside a cone, and abandon a branch once it is proved infeasible.
package front
