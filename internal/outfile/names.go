package outfile

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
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
