package exact

import "slices"

// Matrix is a list of rows of one length.
type Matrix []Vector

// NewMatrix returns a zero matrix.
func NewMatrix(rows, cols int) Matrix {
	m, all := make(Matrix, rows), make(Vector, rows*cols)
	for i := range m {
		m[i] = all[i*cols : (i+1)*cols : (i+1)*cols]
	}
	return m
}

// MatrixOf converts rows, which must have one length.
func MatrixOf[Row ~[]int64](rows []Row) Matrix {
	if len(rows) == 0 {
		return nil
	}
	m := NewMatrix(len(rows), len(rows[0]))
	for i, row := range rows {
		for j, x := range row {
			m[i][j].v = x
		}
	}
	return m
}

// Cols returns the length of the rows.
func (m Matrix) Cols() int {
	if len(m) == 0 {
		return 0
	}
	return len(m[0])
}

// Clone returns a copy of m.
func (m Matrix) Clone() Matrix { return m.widen(0) }

func (m Matrix) widen(extra int) Matrix {
	out := NewMatrix(len(m), m.Cols()+extra)
	for i := range m {
		copy(out[i], m[i])
	}
	return out
}

// withIdentity returns [m | I], whose right half records row operations.
func (m Matrix) withIdentity() Matrix {
	out := m.widen(len(m))
	for i := range out {
		out[i][m.Cols()+i] = New(1)
	}
	return out
}

// Homogenised returns m with a 1 appended to each row.
func (m Matrix) Homogenised() Matrix {
	out := m.widen(1)
	for _, row := range out {
		row[len(row)-1] = New(1)
	}
	return out
}

// Pick returns the rows with the given indices, sharing their storage.
func (m Matrix) Pick(indices []int) Matrix {
	out := make(Matrix, len(indices))
	for i, j := range indices {
		out[i] = m[j]
	}
	return out
}

// Transpose returns the transpose of m.
func (m Matrix) Transpose() Matrix {
	out := NewMatrix(m.Cols(), len(m))
	for i, row := range m {
		for j, x := range row {
			out[j][i] = x
		}
	}
	return out
}

// Apply returns m v.
func (m Matrix) Apply(v Vector) Vector {
	out := make(Vector, len(m))
	for i, row := range m {
		out[i] = row.Dot(v)
	}
	return out
}

// Det returns the determinant of a square matrix.
func (m Matrix) Det() Int {
	n := len(m)
	var room [64]int64
	small, fits := room[:0], true
	for _, row := range m {
		for _, x := range row {
			small, fits = append(small, x.v), fits && x.b == nil
		}
	}
	if fits {
		if det, ok := SmallDet(small, n); ok {
			return Int{v: det}
		}
	}
	return m.Clone().eliminate()
}

// Adjugate returns det(m) times the inverse of the square matrix m, and
// det(m). The matrix is nil when m is singular.
func (m Matrix) Adjugate() (Matrix, Int) {
	a := m.withIdentity()
	det := a.eliminate()
	if det.IsZero() {
		return nil, det
	}
	for i := range a {
		a[i] = a[i][len(m):]
	}
	return a, det
}

// eliminate runs Bareiss's fraction-free Gauss-Jordan elimination on the
// leading square of m, which ends as its determinant times the identity.
func (m Matrix) eliminate() Int {
	last := New(1)
	for k := range m {
		p := slices.IndexFunc(m[k:], func(row Vector) bool { return !row[k].IsZero() })
		if p < 0 {
			return Int{}
		}
		if p > 0 {
			m[k], m[k+p] = m[k+p], m[k]
			m[k].Negate()
		}
		m.Pivot(k, k, last)
		last = m[k][k]
	}
	return last
}

// Pivot clears column c outside row r by one fraction-free step. last is the
// previous pivot, or 1; by Sylvester's identity it divides every new entry.
func (m Matrix) Pivot(r, c int, last Int) {
	top, unit := m[r], last.Is(1)
	for i, row := range m {
		if i == r {
			continue
		}
		f := row[c]
		for j := range row {
			row[j] = Cross(row[j], top[c], f, top[j])
			if !unit {
				row[j] = row[j].Floor(last)
			}
		}
	}
}

// Independent returns the indices of the first maximal set of linearly
// independent rows.
func (m Matrix) Independent() []int {
	var chosen, pivots []int
	var basis Matrix
	v := make(Vector, m.Cols())
	for i, row := range m {
		if len(chosen) == len(v) {
			break
		}
		copy(v, row)
		for k, b := range basis {
			if f := v[pivots[k]]; !f.IsZero() {
				for j := range v {
					v[j] = Cross(v[j], b[pivots[k]], f, b[j])
				}
				v.MakePrimitive()
			}
		}
		if p := slices.IndexFunc(v, func(x Int) bool { return !x.IsZero() }); p >= 0 {
			chosen, pivots, basis = append(chosen, i), append(pivots, p), append(basis, slices.Clone(v))
		}
	}
	return chosen
}

// Hermite brings m to its Hermite normal form under unimodular row operations
// and returns its rank: row echelon form, pivots positive, and the entries
// above a pivot in [0, pivot).
func (m Matrix) Hermite() int {
	rank := 0
	for c := 0; c < m.Cols() && rank < len(m); c++ {
		for {
			p, nonzero := -1, 0
			for i := rank; i < len(m); i++ {
				if !m[i][c].IsZero() {
					nonzero++
					if p < 0 || m[i][c].Abs().Cmp(m[p][c].Abs()) < 0 {
						p = i
					}
				}
			}
			if p < 0 {
				break
			}
			m[rank], m[p] = m[p], m[rank]
			top := m[rank]
			if top[c].Sign() < 0 {
				top.Negate()
			}
			if nonzero == 1 {
				for _, row := range m[:rank] {
					row.SubMultiple(row[c].Floor(top[c]), top)
				}
				rank++
				break
			}
			for _, row := range m[rank+1:] {
				row.SubMultiple(row[c].Round(top[c]), top)
			}
		}
	}
	return rank
}
