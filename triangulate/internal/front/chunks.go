package front

// chunks is a list that grows without being copied, so that its memory is its length.
type chunks[T edge | int32] struct {
	full   [][]T
	open   []T
	length int
}

const chunkBits = 14

func (c *chunks[T]) append(item T) {
	if len(c.open) == 1<<chunkBits {
		c.full, c.open = append(c.full, c.open), make([]T, 0, 1<<chunkBits)
	}
	c.open = append(c.open, item)
	c.length++
}

func (c *chunks[T]) at(i int32) T {
	if chunk := int(i >> chunkBits); chunk < len(c.full) {
		return c.full[chunk][i%(1<<chunkBits)]
	}
	return c.open[i%(1<<chunkBits)]
}
