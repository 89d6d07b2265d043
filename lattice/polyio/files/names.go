package files

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/facetwork/facetwork/internal/outfile"
)

// Same reports whether two names are of one file, or will be once it is made.
func Same(a, b string) bool {
	if info, err := os.Stat(a); err == nil {
		other, err := os.Stat(b)
		return err == nil && os.SameFile(info, other)
	}
	a, errA := outfile.Resolve(a)
	b, errB := outfile.Resolve(b)
	return errA == nil && errB == nil && filepath.Base(a) == filepath.Base(b) && Same(filepath.Dir(a), filepath.Dir(b))
}

// unusedName puts its mark before the extension: list.partial.txt.gz for list.txt.gz.
func unusedName(path string) string {
	stem, gzipped := strings.CutSuffix(path, ".gz")
	extension := filepath.Ext(stem)
	stem = strings.TrimSuffix(stem, extension)
	if gzipped {
		extension += ".gz"
	}
	name := stem + ".partial" + extension
	for n := 2; exists(name); n++ {
		name = fmt.Sprintf("%s.partial-%d%s", stem, n, extension)
	}
	return name
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
