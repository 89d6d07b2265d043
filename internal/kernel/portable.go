//go:build !amd64 || noasm

package kernel

func gemmVector(_, _, _ int, _, _, _ *Matrix) bool                { return false }
func mulVector(_, _, _ []float64) int                             { return 0 }
func scaleVector(_ []float64, _ float64, _ []float64) int         { return 0 }
func dotVector(_, _ []float64) (float64, bool)                    { return 0, false }
func addSignVector(_, _, _ []float64) int                         { return 0 }
func sinCosVector(_, _, _ []float64) int                          { return 0 }
func adamVector(_, _, _, _ []float64, _ *adamStep) int            { return 0 }
func maskVector(_ []float64, _ []uint64, _ uint16, _ float64) int { return 0 }
func addVector(_, _ []float64) int                                { return 0 }
func addMulVector(_, _, _ []float64) int                          { return 0 }
func geluVector(_, _, _ []float64) int                            { return 0 }
func softmaxVector(_, _ int, _ []float64, _ float64) int          { return 0 }
func expVector(_, _ []float64) int                                { return 0 }
func logVector(_, _ []float64) int                                { return 0 }
func sqrtVector(_, _ []float64) int                               { return 0 }
func divVector(_, _, _ []float64) int                             { return 0 }
func dotsVector(_, _, _ []float64) int                            { return 0 }
func addScaledVector(_ []float64, _ float64, _ []float64) int     { return 0 }
