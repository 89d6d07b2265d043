// Package triangulate builds, checks, counts, lists and samples triangulations
// of a configuration of lattice points, exactly.
//
// A [Configuration] is a list of distinct points. A [Triangulation] of it covers
// its convex hull with simplices that meet face to face. It is
//
//   - fine if it uses every point,
//   - regular if it is the lower hull of the points lifted to some heights,
//   - star if every simplex has the origin as a vertex.
//
// [Options] selects among these, and the same Options go to each way of getting
// at the triangulations:
//
//   - [Count] gives their exact number, where it can without listing them;
//   - [All] lists them lazily, perhaps one of each orbit;
//   - [NewSampler] draws exactly uniform ones, where they can be counted;
//   - [EstimateCount] gives an unbiased estimate where they cannot.
//
// All of these cover every triangulation, whether or not flips connect it to
// the others. Two more walk by flips among the fine regular ones, and reach much
// larger configurations:
//
//   - [AnnealCount] estimates their number, or gives a confident lower bound;
//   - [NewFairSampler] draws them uniformly, as far as it can measure.
//
// Single triangulations come from [FromHeights], [Placing], [Pulling],
// [FineRegularStar], [RefineStar], [RandomFRST] and [Triangulation.Flip]. Regularity is
// decided with a [Certificate] either way.
//
// [Backend] is what this package has in common with TOPCOM, which package
// [github.com/facetwork/facetwork/triangulate/topcom] runs as a process.
package triangulate
