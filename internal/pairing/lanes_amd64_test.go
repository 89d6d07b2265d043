//go:build !noasm

package pairing_test

import (
	"testing"

	"github.com/facetwork/facetwork/internal/pairing"
)

func TestPortableTwins(t *testing.T) {
	defer func(was bool) { *pairing.UseLanes = was }(*pairing.UseLanes)
	*pairing.UseLanes = false
	checkTables(t)
}
