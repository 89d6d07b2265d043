//go:build !noasm

package pairing

var UseLanes = &useLanes
