package threefold

import "slices"

// Component is one of the disjoint surfaces that a toric divisor falls into on
// the threefold. That happens to a point interior to a 2-face whose dual edge
// is longer than 1, and makes the polytope non-favourable.
type Component struct {
	// Point is the index of the toric divisor.
	Point int
	// Sheet runs from 0 to Sheets-1, and Sheets is the length of the dual edge.
	// Components of one 2-face meet only if they are on the same sheet.
	Sheet, Sheets int
}

type splitting struct {
	components []Component
	// firstSheet has for each point the divisor that is its sheet 0, or 0 if
	// it does not split. The other sheets follow that one.
	firstSheet []int
	numSplit   int
}

func (f *Family) findComponents() {
	f.firstSheet = make([]int, len(f.facets))
	for _, v := range f.toric {
		sheets := int(f.faceLength(f.facets[v]))
		if sheets < 2 {
			continue
		}
		f.firstSheet[v] = f.NumDivisors()
		f.numSplit++
		for sheet := range sheets {
			f.components = append(f.components, Component{Point: v, Sheet: sheet, Sheets: sheets})
		}
	}
}

// Components returns the components of all split divisors: none if the polytope
// is favourable. With n points, component i is divisor n+i. The caller must not
// change them.
func (f *Family) Components() []Component { return f.components }

// NumDivisors returns the number of points and components together.
func (f *Family) NumDivisors() int { return len(f.facets) + len(f.components) }

// withComponents extends the intersection numbers of the toric divisors to the
// components. Near a split divisor the threefold is as many disjoint copies of
// one toric threefold as there are sheets. So a number is shared equally among
// the sheets, and a component stands for its whole divisor on its own sheet.
func (f *Family) withComponents(toric []Intersection) []Intersection {
	var added []Intersection
	for _, k := range toric {
		points := [3]int{k.I, k.J, k.K}
		for chosen := 1; chosen < 1<<3; chosen++ {
			sheets := f.commonSheets(points, chosen)
			for sheet := range sheets {
				divisors := points
				for place, v := range points {
					if chosen>>place&1 == 1 {
						divisors[place] = f.firstSheet[v] + sheet
					}
				}
				slices.Sort(divisors[:])
				added = append(added, Intersection{divisors[0], divisors[1], divisors[2], k.Value / int64(sheets)})
			}
		}
	}
	all := slices.Concat(toric, added)
	slices.SortFunc(all, Intersection.compare)
	return slices.Compact(all)
}

// commonSheets returns the number of sheets of the points whose bits are set in
// chosen, or 0 if one of them does not split. Split points that meet lie in one
// 2-face, so they have the same number.
func (f *Family) commonSheets(points [3]int, chosen int) (sheets int) {
	for place, v := range points {
		if chosen>>place&1 == 0 {
			continue
		}
		if f.firstSheet[v] == 0 {
			return 0
		}
		sheets = int(f.faceLength(f.facets[v]))
	}
	return sheets
}
