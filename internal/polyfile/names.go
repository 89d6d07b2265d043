package polyfile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= 0x80 }

// The functions on names take them in lower case.

// isLabelName reports the name of a column that numbers or names the points.
func isLabelName(name string) bool {
	return slices.Contains([]string{
		"", "#", "i", "n", "row",
		"id", "idx", "index", "no", "no.", "nr", "nr.", "name", "label", "point", "vertex", "unnamed: 0",
	}, name)
}

// isCoordinateName reports names such as x, x1, x_1 and coord 2.
func isCoordinateName(name string) bool {
	stem := strings.TrimRight(name, "0123456789")
	if stem == name {
		return len(name) == 1 && 'a' <= name[0] && name[0] <= 'z' && !isLabelName(name)
	}
	stem = strings.TrimRight(stem, "_ .")
	isLettered := len(stem) == 1 && isLetter(stem[0]) && new(Header).field(name) == nil
	return isLettered || slices.Contains([]string{"coord", "coordinate", "dim", "col", "column"}, stem)
}

// isAxisName is isCoordinateName less the names, such as v1, that points have too.
func isAxisName(name string) bool {
	return isCoordinateName(name) && (name[0] == 'x' || len(name) == 1 && strings.Contains("yzwt", name))
}

// compareAxes orders the names of coordinates: x, y, z, w, t, or x2 before x10.
func compareAxes(a, b string) int {
	rank := func(name string) int { return strings.Index("xyzwt", name)&7 + 8*len(name) }
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}

// wordsOf returns the words of a line in lower case, whatever separates them.
func wordsOf(text []byte) []string {
	return strings.FieldsFunc(string(bytes.ToLower(text)), func(c rune) bool { return strings.ContainsRune(" \t,;|\"'", c) })
}

func countFunc[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}
