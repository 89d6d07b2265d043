package pivot

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
)

// dictionary gives the slack of each row in terms of those of a basis, which is
// a set of rows that meet in one point:
//
//	det * slack[others[i]] = entry(i, dim) + sum over j of entry(i, j) * slack[basis[j]].
//
// The entries are minors of the input, and det is positive.
type dictionary struct {
	basis, others []int
	entries       []big.Int
	det           *big.Int
}

func (t *dictionary) row(i int) []big.Int { return t.entries[i*(len(t.basis)+1):][:len(t.basis)+1] }

func (t *dictionary) slack(i int) *big.Int { return &t.row(i)[len(t.basis)] }

// dictionaryAt returns the dictionary of the vertex where the named rows, each
// of the form (normal, offset), are tight. Its errors call that vertex what.
func dictionaryAt(rows exact.Matrix, tight []int, what string) (*dictionary, error) {
	const noVertex = "the rows of the %s give no vertex: "
	if slices.ContainsFunc(tight, func(i int) bool { return i < 0 || i >= len(rows) }) {
		return nil, fmt.Errorf("the %s names a row that is not among the %d", what, len(rows))
	}
	dim := rows.Cols() - 1
	t := new(dictionary)
	for _, k := range rows.Pick(tight).Independent() {
		t.basis = append(t.basis, tight[k])
	}
	if len(t.basis) != dim {
		return nil, fmt.Errorf(noVertex+"they do not meet in exactly one point", what)
	}
	one := make(exact.Vector, dim+1)
	one[dim] = exact.New(1)
	inverse, det := append(rows.Pick(t.basis), one).Adjugate()
	if inverse == nil {
		return nil, fmt.Errorf(noVertex+"they have no common point", what)
	}
	t.det, inverse = det.Abs().Big(), inverse.Transpose()
	for i, row := range rows {
		if slices.Contains(t.basis, i) {
			continue
		}
		entries := inverse.Apply(row)
		if det.Sign() < 0 {
			entries.Negate()
		}
		if entries[dim].Sign() < 0 {
			return nil, fmt.Errorf(noVertex+"their common point breaks inequality %d", what, i+1)
		}
		t.others = append(t.others, i)
		for _, x := range entries {
			t.entries = append(t.entries, *x.Big())
		}
	}
	return t, nil
}

// tight returns the rows that hold with equality, which name the vertex.
func (t *dictionary) tight() bitset.Set {
	set := bitset.New(len(t.basis) + len(t.others))
	for _, row := range t.basis {
		set.Add(row)
	}
	for i, row := range t.others {
		if t.slack(i).Sign() == 0 {
			set.Add(row)
		}
	}
	return set
}

// moveTo returns a dictionary of the vertex with the given tight rows.
func (t *dictionary) moveTo(vertex bitset.Set) *dictionary {
	for c := range t.basis {
		// The tight rows have full rank, so one of them can take the place.
		for r := 0; !vertex.Has(t.basis[c]); r++ {
			if vertex.Has(t.others[r]) && t.row(r)[c].Sign() != 0 {
				t = t.exchange(r, c)
			}
		}
	}
	return t
}

// exchange is one fraction-free pivot, after Edmonds: its divisions are exact.
func (t *dictionary) exchange(r, c int) *dictionary {
	top := t.row(r)
	det := new(big.Int).Abs(&top[c])
	next := &dictionary{slices.Clone(t.basis), slices.Clone(t.others), make([]big.Int, len(t.entries)), det}
	next.basis[c], next.others[r] = t.others[r], t.basis[c]

	var a, b, rest big.Int
	words := make([]big.Word, 0, len(t.entries)*(len(next.det.Bits())+1)) // one allocation for most entries
	for i := range t.others {
		row, out := t.row(i), next.row(i)
		for j := range row {
			switch {
			case i == r && j == c:
				b.Set(t.det)
			case i == r:
				b.Neg(&row[j])
			case j == c:
				b.Set(&row[j])
			default:
				a.Sub(a.Mul(&row[j], &top[c]), b.Mul(&row[c], &top[j]))
				b.QuoRem(&a, t.det, &rest)
			}
			size := len(b.Bits())
			if size > cap(words) {
				words = make([]big.Word, 0, 32*size)
			}
			out[j].SetBits(append(words[:0:size], b.Bits()...))
			words = words[size:size]
			if b.Sign()*top[c].Sign() < 0 {
				out[j].Neg(&out[j])
			}
		}
	}
	return next
}
