//go:build !amd64 || noasm

package pairing

func fillInLanes[P ~[]int64, F ~facet[P]](*Table, []P, []F) bool { return false }

func (*Side) adjacentInLanes(*[MaxSize]uint64) bool { return false }
