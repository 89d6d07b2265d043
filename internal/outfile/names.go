package outfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// maxLinks is the length of the longest chain of symbolic links that Linux follows.
const maxLinks = 40

// Resolve returns the name that path leads to through symbolic links. The file
// need not exist, but its directory must.
func Resolve(path string) (string, error) {
	for range maxLinks {
		// Split, unlike Dir, leaves alone a ".." that follows a link.
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, name)
		next, err := os.Readlink(path)
		if err != nil {
			return path, nil // it is no link
		}
		path = next
		if !filepath.IsAbs(next) {
			path = dir + string(filepath.Separator) + next
		}
	}
	return "", errors.New("too many levels of symbolic links")
}

// Same reports whether two names are of one file, or will be once it is made.
func Same(a, b string) bool {
	if info, err := os.Stat(a); err == nil {
		other, err := os.Stat(b)
		return err == nil && os.SameFile(info, other)
	}
	a, errA := Resolve(a)
	b, errB := Resolve(b)
	return errA == nil && errB == nil && filepath.Base(a) == filepath.Base(b) && Same(filepath.Dir(a), filepath.Dir(b))
}

// IsOpenAs reports whether path names the open file.
func IsOpenAs(path string, file *os.File) bool {
	named, errNamed := os.Stat(path)
	open, errOpen := file.Stat()
	return errNamed == nil && errOpen == nil && os.SameFile(named, open)
}

// IsStream reports whether path is a pipe, a device, or a file that this process
// prints to. What is written there cannot be taken back.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && (!info.Mode().IsRegular() || standardStream(path) != nil)
}

// standardStream returns the standard output or error if path names it, or else nil.
func standardStream(path string) *os.File {
	for _, file := range []*os.File{os.Stdout, os.Stderr} {
		if IsOpenAs(path, file) {
			return file
		}
	}
	return nil
}

// HoldsData reports whether writing to path would replace anything.
func HoldsData(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0 && !IsStream(path)
}

// Beside returns an unused name for a partial result that must not replace path:
// list.partial.txt.gz for list.txt.gz, then list.partial-2.txt.gz, and so on.
func Beside(path string) string {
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
