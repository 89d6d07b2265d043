//go:build !amd64 || noasm

package kernel

const useAVX2 = false

func gemmVector(_, _, _ int, _, _, _ *Matrix) bool { return false }

// These are never called, since useAVX2 is false.

func mulAVX2(_, _, _ *float64, _ int)                            {}
func addMulAVX2(_, _, _ *float64, _ int)                         {}
func scaleAVX2(_, _ *float64, _ float64, _ int)                  {}
func dotAVX2(_, _ *float64, _ int) float64                       { return 0 }
func addSignAVX2(_, _, _ *float64, _ int)                        {}
func maskAVX2(_ *float64, _ *uint64, _ uint64, _ float64, _ int) {}
func sinCosAVX2(_, _, _, _ *float64, _ int)                      {}
func adamAVX2(_, _, _, _ *float64, _ *adamStep, _ int)           {}
func expAVX2(_, _, _ *float64, _ int) int                        { return 0 }
func logAVX2(_, _, _ *float64, _ int) int                        { return 0 }
func sqrtAVX2(_, _ *float64, _ int)                              {}
func divAVX2(_, _, _ *float64, _ int)                            {}
func addScaledAVX2(_, _ *float64, _ float64, _ int)              {}
func fourDotsAVX2(_, _, _ *float64, _, _ int)                    {}
func geluAVX2(_, _, _, _ *float64, _ int)                        {}
func softmaxAVX2(_, _ *float64, _ float64, _, _, _ int)          {}
