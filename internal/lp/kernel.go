package lp

import (
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
)

// equation says that a sum of some unknowns, in increasing order, is zero. No
// coefficient is.
type equation struct {
	unknowns []int
	coef     exact.Vector
}

// combined returns a e - b f in lowest terms.
func (e equation) combined(a exact.Int, f equation, b exact.Int) equation {
	most := len(e.unknowns) + len(f.unknowns)
	sum := equation{make([]int, 0, most), make(exact.Vector, 0, most)}
	for i, j := 0, 0; i < len(e.unknowns) || j < len(f.unknowns); {
		inE := i < len(e.unknowns) && (j == len(f.unknowns) || e.unknowns[i] <= f.unknowns[j])
		inF := j < len(f.unknowns) && (i == len(e.unknowns) || f.unknowns[j] <= e.unknowns[i])
		var unknown int
		var x, y exact.Int
		if inE {
			unknown, x = e.unknowns[i], e.coef[i]
			i++
		}
		if inF {
			unknown, y = f.unknowns[j], f.coef[j]
			j++
		}
		if c := exact.Cross(a, x, b, y); !c.IsZero() {
			sum.unknowns, sum.coef = append(sum.unknowns, unknown), append(sum.coef, c)
		}
	}
	sum.coef.MakePrimitive()
	return sum
}

// kernelVector returns a solution of some equations in n unknowns, which is zero
// only if there is no other. It eliminates by the shortest equation first, and
// in it the rarest unknown, which keeps the equations sparse.
func kernelVector(equations []equation, n int) exact.Vector {
	type step struct {
		equation
		place int // of the unknown that it gives
	}
	var steps []step
	solved, count := make([]bool, n), make([]int, n)
	for {
		equations = slices.DeleteFunc(equations, func(e equation) bool { return len(e.unknowns) == 0 })
		if len(equations) == 0 {
			break
		}
		clear(count)
		for _, e := range equations {
			for _, u := range e.unknowns {
				count[u]++
			}
		}
		e := slices.MinFunc(equations, func(a, b equation) int { return len(a.unknowns) - len(b.unknowns) })
		unknown := slices.MinFunc(e.unknowns, func(u, v int) int { return count[u] - count[v] })
		place := slices.Index(e.unknowns, unknown)
		for i, f := range equations {
			if at, found := slices.BinarySearch(f.unknowns, unknown); found {
				equations[i] = f.combined(e.coef[place], e, f.coef[at])
			}
		}
		steps, solved[unknown] = append(steps, step{e, place}), true
	}
	y := make(exact.Vector, n)
	if free := slices.Index(solved, false); free >= 0 {
		y[free] = exact.New(1)
	}
	for _, s := range slices.Backward(steps) {
		var rest exact.Int
		for i, u := range s.unknowns {
			rest = rest.Add(s.coef[i].Mul(y[u]))
		}
		common := exact.GCD(rest, s.coef[s.place])
		if factor := s.coef[s.place].Floor(common); !factor.Is(1) {
			for u := range y {
				y[u] = y[u].Mul(factor)
			}
		}
		y[s.unknowns[s.place]] = rest.Floor(common).Neg()
	}
	return y
}
