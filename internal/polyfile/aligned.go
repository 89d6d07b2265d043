package polyfile

import (
	"encoding/binary"

	"github.com/facetwork/facetwork/internal/textio"
)

// parseColumns is the fast path for the rows of the Kreuzer-Skarke list, which
// are set in columns of width 4 or 5 and hold mostly one-digit numbers. It
// returns 0, having decided nothing, for a row laid out otherwise.
func parseColumns(text []byte, dst []int64) int {
	if len(text) < 4 {
		return 0
	}
	width := 4
	if len(text) > 4 && text[4] != ' ' {
		width = 5
	}
	n := len(text) / width
	if n*width != len(text) || n > len(dst) {
		return 0
	}
	for j := range dst[:n] {
		column := text[j*width : (j+1)*width]
		if column[0] != ' ' {
			return 0
		}
		// Signs are as good as random, so the sign is found without a branch.
		tail := binary.LittleEndian.Uint32(column[width-4:])
		digit, sign := tail>>24-'0', int64(signBefore[byte(tail>>16)])
		if uint16(tail) == ' '<<8|' ' && digit <= 9 && sign != 0 {
			dst[j] = sign * int64(digit)
			continue
		}
		v, ok := textio.ParseShort(textio.SkipSpace(column))
		if !ok {
			return 0
		}
		dst[j] = v
	}
	return n
}

var signBefore = [256]int8{' ': 1, '-': -1}
