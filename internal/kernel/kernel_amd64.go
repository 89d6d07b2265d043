//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

// Tests switch these off to reach the twins.
var (
	useAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	useAVX512 = useAVX2 && cpu.X86.HasAVX512F
)

// gemmVector covers c with tiles of 4 rows. A ragged edge is covered by a tile
// that overlaps its neighbour, which only stores the same values twice.
func gemmVector(m, n, k int, c, a, b *Matrix) bool {
	if !useAVX2 || n < 8 {
		return false
	}
	rows, cStep, aStep := 4, c.RowStep, a.RowStep
	if m < 4 {
		rows, cStep, aStep = 1, 0, 0
	}
	for j := 0; j < n; {
		width := 8
		if useAVX512 && n >= 16 && n-j > 8 {
			width = 16
		}
		j = min(j, n-width)
		for i := 0; i < m; i += rows {
			i = min(i, m-rows)
			pc, pa, pb := &c.Data[i*c.RowStep+j], &a.Data[i*a.RowStep], &b.Data[j]
			if width == 16 {
				tile4x16(pc, pa, pb, k, cStep, aStep, a.ColStep, b.RowStep)
			} else {
				tile4x8(pc, pa, pb, k, cStep, aStep, a.ColStep, b.RowStep)
			}
		}
		j += width
	}
	return true
}

//go:noescape
func tile4x8(c, a, b *float64, k, cRow, aRow, aCol, bRow int)

//go:noescape
func tile4x16(c, a, b *float64, k, cRow, aRow, aCol, bRow int)

//go:noescape
func mulAVX2(dst, a, b *float64, n int)

//go:noescape
func addMulAVX2(dst, a, b *float64, n int)

//go:noescape
func scaleAVX2(dst, a *float64, s float64, n int)

//go:noescape
func dotAVX2(a, b *float64, n int) float64

//go:noescape
func addSignAVX2(dst, a, b *float64, n int)

//go:noescape
func maskAVX2(dst *float64, random *uint64, cut uint64, keep float64, n int)

//go:noescape
func sinCosAVX2(sin, cos, x, table *float64, n int)

//go:noescape
func adamAVX2(w, grad, m, v *float64, s *adamStep, n int)

//go:noescape
func expAVX2(dst, x, table *float64, n int) int

//go:noescape
func logAVX2(dst, x, table *float64, n int) int

//go:noescape
func sqrtAVX2(dst, x *float64, n int)

//go:noescape
func divAVX2(dst, a, b *float64, n int)

//go:noescape
func addScaledAVX2(dst, a *float64, s float64, n int)

//go:noescape
func fourDotsAVX2(dst, x, matrix *float64, stride, n int)

//go:noescape
func geluAVX2(y, slope, x, table *float64, n int)

//go:noescape
func softmaxAVX2(a, table *float64, scale float64, size, stride, n int)
