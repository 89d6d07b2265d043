//go:build !amd64 || noasm

package hull

// inLanes leaves every hull to the builder.
func inLanes[Point ~[]int64]([]Point) *Hull { return nil }
