// Package boltfile is what the module's stores share: one bbolt database in one
// file, opened so that a kill, a full disk, damage, a second process or a file of
// another kind gives a plain error and spoils nothing.
//
// A store needs file locks (flock) of its file system, and no hard links.
package boltfile
