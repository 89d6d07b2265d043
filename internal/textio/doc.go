// Package textio is the module's one way from a file, as people save and paste
// it, to numbered lines, words and numbers. It undoes gzip, byte-order marks,
// UTF-16, every kind of line end and typeset signs, and bounds what it reads.
package textio
