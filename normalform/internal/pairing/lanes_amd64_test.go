//go:build !noasm

package pairing

import "testing"

func TestPortableTwins(t *testing.T) {
	defer func(was bool) { useLanes = was }(useLanes)
	useLanes = false
	checkTables(t)
}
