// Package hopper searches for extremal polytopes. It follows Świrszcz et al.,
// "Advancing Geometry with AI: Multi-agent Generation of Polytopes" (2025), the
// Hopper paper, and adds moves of its own.
//
// A [Game] poses the problem, and [Search] plays it. Agents take polytopes from a
// [Repository], improve them by a [Move] under a [Fitness] function, and put them
// back. All that is done in floating point on a [Shape], and only proposes: a
// [Find] has passed the game's judge in exact arithmetic.
//
// A game may hold the vertices to a [Domain] and the polytope to a [Group] of
// symmetries. Package examples/runner makes a program of a game.
//
// The subpackages are:
//
//   - games: monotone paths, neighbourly polytopes and prismatoid width
//   - domain: a sphere, a box, the lattice and two planes for the vertices to lie in
//   - brain: guides that learn where to hop
//   - rundir and swarm: a repository in a directory, and one shared over NATS
//   - rational, measure, prismatoid and pivot: the exact geometry
//   - finds: the best polytopes found so far
package hopper
