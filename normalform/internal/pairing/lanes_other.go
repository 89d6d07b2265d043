//go:build !amd64 || noasm

package pairing

import "github.com/facetwork/facetwork/lattice"

func (*Table) fillInLanes([]lattice.Point, []lattice.Facet) bool { return false }

func (*Side) adjacentInLanes(*[MaxSize]uint64) bool { return false }
