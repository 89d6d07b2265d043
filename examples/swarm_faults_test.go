package examples

import (
	"archive/zip"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
)

func TestAFullDiskEndsAJobWhichThenResumes(t *testing.T) {
	t.Parallel()
	s, address := newSite(t), testenv.Address(t)
	worker := s.start("work -workers 1 -url " + address)
	server := s.start("serve generate -dim 3 -listen "+address, smallDisk(t, 32)...)
	s.finish(server, 1)
	assert.Contains(t, server.errs.String(), "file too large")
	assert.Contains(t, server.errs.String(), "the same command resumes")

	got := s.finish(s.start("serve generate -dim 3 -listen "+address), 0)
	assert.True(t, got == s.alone(0, "generate -dim 3"), "the lists differ")
	s.finish(worker, 0)
}

func TestAFullDiskEndsASearchWhichThenResumes(t *testing.T) {
	t.Parallel()
	s, address := newSite(t), testenv.Address(t)
	line := "serve neighbourly -vertices 10 -dim 4 -types 433 -finds -json -listen " + address
	s.start("work -workers 1 -url " + address)
	server := s.start(line, smallDisk(t, 32)...)
	printed := s.finish(server, 1)
	assert.Contains(t, server.errs.String(), "file too large")

	finds := strings.Count(printed, `"find":`)
	require.Positive(t, finds)
	next := s.start(line)
	s.until(next, func() bool { return strings.Count(next.out.String(), "\n") > finds })
	assert.Equal(t, strings.Split(printed, "\n")[:finds], strings.Split(next.out.String(), "\n")[:finds])
}

func TestAnotherUserIsKeptOut(t *testing.T) {
	t.Parallel()
	owner, other, address := newSite(t), newSite(t), testenv.Address(t)
	server := owner.start("serve facets -listen " + address)
	intruder := other.start("work -url " + address)
	other.finish(intruder, 1)
	assert.Contains(t, intruder.errs.String(), "secret")
	assert.False(t, server.hasEnded())
	owner.finish(owner.start("work -url "+address), 0)
	owner.finish(server, 0)
}

func TestAWorkerWaitsThroughAnyFaultOfTheNetwork(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address := listener.Addr().String()
	hangUp := func() {
		conn, err := listener.Accept()
		require.NoError(t, err)
		require.NoError(t, conn.Close())
	}
	impatient := s.start("work -patience 1ns -url " + address)
	hangUp()
	s.finish(impatient, 1)
	assert.Contains(t, impatient.errs.String(), "no server answers at "+address)

	worker := s.start("work -url " + address)
	hangUp()
	require.NoError(t, listener.Close())
	s.finish(s.start("serve facets -listen "+address), 0)
	s.finish(worker, 0)
}

// The archive is the state that version 1 left of these two jobs. The search, which has
// a linear guide, was stopped at 76 finds, and all the tasks of the list were done.
func TestAStateOfVersion1Resumes(t *testing.T) {
	t.Parallel()
	s, address := newSite(t), testenv.Address(t)
	archive, err := zip.OpenReader(filepath.Join("testdata", "state-v1.zip"))
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(filepath.Join(s.dir, "swarm-state"), archive))
	require.NoError(t, archive.Close())

	assert.Equal(t, s.alone(0, "generate -dim 2"), s.finish(s.start("serve generate -dim 2 -listen "+address), 0))

	search := "serve neighbourly -vertices 10 -dim 4 -guide paper -finds -json -listen " + address
	server := s.start(search + " -types 75")
	printed := s.finish(server, 0)
	assert.Equal(t, 76, strings.Count(printed, `"find":`))
	assert.Contains(t, printed, `"evaluations":124871`)
	assert.Equal(t, 1, strings.Count(server.errs.String(), "\n"), "it warned: %s", &server.errs)

	s.start("work -workers 1 -url " + address)
	assert.Greater(t, strings.Count(s.finish(s.start(search+" -types 77"), 0), `"find":`), 76)
}
