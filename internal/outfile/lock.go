package outfile

import (
	"errors"
	"fmt"
	"syscall"
)

// ErrNoLocks is the cause when a file that runs must not share is on a file system
// that cannot lock it.
var ErrNoLocks = errors.New("its file system has no file locks (flock), which keep two runs from spoiling it; " +
	"keep it on a local disk, or have the file system mounted with locks")

// ExplainLock adds [ErrNoLocks] to the error of taking a lock, if that is its cause.
func ExplainLock(err error) error {
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK) {
		return fmt.Errorf("%w: %w", ErrNoLocks, err)
	}
	return err
}
