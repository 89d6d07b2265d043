// Package tabular is the module's one reader of tables. It finds the delimiter,
// the titles, the header and the notes below, and hands on rows of cells. What a
// column means is for the caller to say.
//
// The layout is worked out from the first lines of a file, and the other rows
// stream. docs/formats.md gives the rules.
package tabular
