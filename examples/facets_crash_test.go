//go:build unix

package examples

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const simplex = "-containing [[0,0,0],[1,0,0],[0,1,0],[0,0,1]] "

// requireSameAsUnbroken compares all that s.db can say with an unbroken run's answers.
func (w desk) requireSameAsUnbroken(list string) {
	unbroken := w.command("-store unbroken.db -")
	unbroken.Stdin = strings.NewReader(list)
	w.finish(0, unbroken)
	for _, query := range []string{"-json ", "-csv - ", simplex} {
		require.Equal(w, w.run(0, query+"-store unbroken.db"), w.run(0, query+"-store s.db"))
	}
}

func (w desk) counting(list string, wrapper ...string) *exec.Cmd {
	cmd := w.command("-store s.db -commit-every 100 -", wrapper...)
	cmd.Stdin = strings.NewReader(list)
	return cmd
}

// A pipe holds little, so once a write to it returns the program is at work on the
// last of what was written, and can be killed in the middle of that.
func TestFacetsKilledAndResumed(t *testing.T) {
	w, list, rng := facetsDesk(t), manyPolytopes(12_000), rand.New(rand.NewPCG(1, 1))
	kills := 20
	if testing.Short() {
		kills = 5
	}
	for i := range kills {
		cmd := w.counting("")
		cmd.Stdin = nil
		pipe, err := cmd.StdinPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		_, err = pipe.Write([]byte(list[:(i*len(list)+rng.IntN(len(list)))/kills]))
		require.NoError(t, err)
		require.NoError(t, cmd.Process.Kill())
		require.ErrorContains(t, cmd.Wait(), "killed")
	}
	require.Contains(t, w.run(0, "-json -store s.db -shards"), `"complete":false`)
	w.finish(0, w.counting(list))
	w.requireSameAsUnbroken(list)
}

// A limit on the size of files stands in for a full disk.
func TestFacetsFullDisk(t *testing.T) {
	w, list := facetsDesk(t), manyPolytopes(12_000)
	for _, blocks := range []int{0, 10, 40, 130} {
		require.Contains(t, w.finish(1, w.counting(list, smallDisk(t, blocks)...)), "file too large")
	}
	w.finish(0, w.counting(list))
	w.requireSameAsUnbroken(list)

	w.write("out.csv", "kept")
	require.Contains(t, w.run(1, "-store s.db -csv out.csv", smallDisk(t, 0)...), "file too large")
	require.Equal(t, "kept", w.read("out.csv"))
}
