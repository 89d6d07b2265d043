// Package table reads a CSV file of numbers as people and spreadsheets save it.
//
// [Read] finds the delimiter and the header, and [Table.Data] turns chosen columns
// into data for package eql. Only those columns need to hold numbers.
//
// Commas, semicolons, tabs, bars or spaces may separate the cells. Text is UTF-8,
// or UTF-16 with a byte-order mark, and may be gzipped. Blank rows, comments,
// repeated headers, text above and below the table and a first column without a
// name are passed over. Numbers may have a decimal comma and grouped digits.
// Whatever could be read in two ways, and any missing value, is an error that
// names the line. docs/formats.md has the rules.
package table
