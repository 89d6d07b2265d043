// Package search sets up a search from a few settings, as the search programs do: a
// built-in game or one's own, with its goal, move, guide and symmetry. A [Keeper] holds
// a file at the best find.
//
// Each setting has a flag, which [Problem.AddFlags] defines and by which errors name it.
package search
