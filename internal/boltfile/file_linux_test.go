package boltfile

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/facetwork/facetwork/internal/outfile"
)

var format = ResultsFormat("tests", "1", []byte("results"))

// openWithout opens and closes a store on a thread where one system call fails, as
// it does on a file system that lacks it. The thread ends with its goroutine.
func openWithout(t *testing.T, call uint32, errno unix.Errno, path string) error {
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the number of the call
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: call, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(errno)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	var unfiltered error
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		unfiltered = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
		_, _, failure := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER,
			uintptr(unsafe.Pointer(program)))
		if failure != 0 {
			unfiltered = cmp.Or(unfiltered, error(failure))
		}
		f, err := format.Open(path)
		if err == nil {
			err = f.Close()
		}
		done <- err
	}()
	err := <-done
	if unfiltered != nil {
		t.Skipf("system calls cannot be filtered here: %v", unfiltered)
	}
	return err
}

func TestWithoutLocksTheErrorSaysWhatToDo(t *testing.T) {
	for _, errno := range []unix.Errno{unix.ENOSYS, unix.ENOLCK, unix.EOPNOTSUPP} {
		path := filepath.Join(t.TempDir(), "store")
		err := openWithout(t, unix.SYS_FLOCK, errno, path)
		assert.ErrorIs(t, err, outfile.ErrNoLocks)
		assert.ErrorContains(t, err, path)
		assert.NoFileExists(t, path)

		require.NoError(t, openWithout(t, unix.SYS_LINKAT, unix.EPERM, path), "no hard link is needed")
		assert.ErrorIs(t, openWithout(t, unix.SYS_FLOCK, errno, path), outfile.ErrNoLocks)
		assert.FileExists(t, path)
	}
}

func TestAStoreIsMadeThroughALink(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Symlink("target", "link"))
	f, err := format.Open("link")
	require.NoError(t, err)
	defer func() { require.NoError(t, f.Close()) }()
	_, err = format.OpenReadOnly("target")
	assert.ErrorIs(t, err, ErrInUse)
}
