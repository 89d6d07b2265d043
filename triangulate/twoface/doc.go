// Package twoface counts, lists, draws and estimates the 2-face triangulations of
// a reflexive polytope: the distinct restrictions of its fine regular star
// triangulations (FRSTs) to its 2-faces. CYTools calls them NTFEs. They fix the
// Calabi-Yau threefold of a 4-polytope, by Wall's theorem, and are far fewer than
// the FRSTs.
//
// No FRST is listed on the way. A choice of one fine triangulation for each 2-face
// extends to an FRST exactly when one height function induces them all (MacFadden,
// arXiv:2309.10855), which is a linear program with at most four entries in a row.
//
//   - [All] lists them lazily, perhaps one of each class under automorphisms;
//   - [Count] gives their exact number, and that of the classes;
//   - [Random] draws uniform ones;
//   - [EstimateCount] estimates their number, at any h11.
//
// Each [Triangulation] comes with heights, and gives an FRST on request.
//
// Every function takes the points of [triangulate.ToricPoints], in any order. The
// methods and their limits are in docs/triangulations.md.
package twoface
