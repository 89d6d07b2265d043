// Package finds holds the best polytopes that this project's searches have found.
//
// Each is a file in cddlib's V-format, whose comments say what the search started
// from and give the command that made it, though a later release may take another
// path from the same seed. The tests check every one exactly.
package finds
