// Package outfile is the one way that this module writes a user's files.
//
// [Write] replaces a file whole or not at all: the bytes go to a draft in the
// same directory, which is synced and then renamed. It follows symbolic links and
// keeps the file's permissions. A pipe or a device cannot be replaced, and is
// written as it is.
package outfile
