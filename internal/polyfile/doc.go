// Package polyfile is the module's one reader of polytope files, for integer and
// rational coordinates alike. It tells the formats apart, and hands on the points
// of each polytope with what the text claims about them. Packages polyio and
// rational turn those into their own types. docs/formats.md gives the rules.
//
// A line or an option that could change the polytope is honoured or refused by
// name, and never passed over.
package polyfile
