package testenv

import (
	"os"
	"runtime/debug"
	"strconv"
)

// gcPercent makes the collector run less often in tests and in the programs that they
// start. Their heaps are small, so that saves time and costs little memory.
const gcPercent = 400

func init() {
	debug.SetGCPercent(gcPercent)
	_ = os.Setenv("GOGC", strconv.Itoa(gcPercent)) // the name is valid
}
