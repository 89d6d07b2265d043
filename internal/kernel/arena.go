package kernel

// An Arena hands out scratch vectors from memory that it reuses. The zero Arena is ready.
type Arena struct {
	// Used counts the floats handed out. Setting it back frees those taken since.
	Used   int
	memory []float64
}

// Take returns n floats of no particular value.
func (a *Arena) Take(n int) []float64 {
	from := a.Used
	a.Used += (n + 7) &^ 7 // whole cache lines
	if a.Used > len(a.memory) {
		// Slices handed out before keep the old memory.
		a.memory = make([]float64, 2*a.Used)
	}
	return a.memory[from : from+n : from+n]
}
