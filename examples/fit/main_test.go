package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The test binary stands in for the program when FIT_MAIN is set.
func TestMain(m *testing.M) {
	if os.Getenv("FIT_MAIN") != "" {
		main()
	}
	os.Exit(m.Run())
}

// workspace returns a directory of tables for y = 2·u·v + 1, and a way to run fit in it.
func workspace(t *testing.T) (string, func(args string) (stdout, stderr string, status int)) {
	t.Helper()
	dir, train := t.TempDir(), "name,u,y,v\n"
	lawless := "x,y\n"
	for i := range 30 {
		lawless += fmt.Sprintf("%d,%d\n", i, i*i*i*i*i%101)
		train += fmt.Sprintf("r%d,%d,%d,%d\n", i, i%7, 2*(i%7)*(i%5)+1, i%5)
	}
	for name, text := range map[string]string{"train.csv": train, "test.csv": "v;y;u\n10;201;10\n",
		"off.csv":     "u,v,y\n1,1,7\n",
		"lawless.csv": lawless, "text.csv": "u,y\n1,2\ntwo,3\n", "gap.csv": "u,v,y\n1,2,3\n1,,3\n4,5,6\n"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	self, err := os.Executable()
	require.NoError(t, err)
	return dir, func(args string) (string, string, int) {
		cmd := exec.Command(self, strings.Fields(args)...)
		var stdout, stderr bytes.Buffer
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "FIT_MAIN=1", "GORACE=atexit_sleep_ms=0")
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader("v,u\n3,0.5\n"), &stdout, &stderr
		_ = cmd.Run()
		return stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()
	}
}

const learn = "-restarts 2 -target y train.csv "

func TestLearnSaveAndPredict(t *testing.T) {
	dir, fit := workspace(t)
	for test, rmse := range map[string]float64{"test.csv": 0, "off.csv": 4} {
		out, stderr, status := fit(learn + "-json -save m.json -plot p.svg -test " + test)
		require.Zero(t, status, stderr)
		var got struct {
			Formula, Verdict string
			RMSE             *float64 `json:"test_rmse"`
		}
		require.NoError(t, json.Unmarshal([]byte(out), &got))
		require.Equal(t, "2*u*v + 1", got.Formula)
		require.Equal(t, "exact", got.Verdict)
		require.Equal(t, &rmse, got.RMSE)
	}
	require.FileExists(t, filepath.Join(dir, "p.svg"))
	out, _, _ := fit("-model m.json -json -")
	require.JSONEq(t, `{"line": 2, "prediction": 4}`, out)
	out, _, _ = fit("-model m.json")
	require.Contains(t, out, "y = 2*u*v + 1\n")
	out, _, _ = fit("-start m.json -restarts 1 train.csv")
	require.Contains(t, out, "y = 2*u*v + 1\n")
}

func TestBuiltInCase(t *testing.T) {
	_, fit := workspace(t)
	for _, args := range []string{"", "-units period=s,length=cm,g=m/s^2"} {
		out, stderr, status := fit(args)
		require.Zero(t, status, stderr)
		require.Contains(t, out, "period = 2*pi*sqrt(length/g)\nThe formula is as good as the noise allows")
	}
}

func TestNothingFoundIsSaidInWords(t *testing.T) {
	_, fit := workspace(t)
	out, _, _ := fit("-restarts 2 lawless.csv")
	require.Contains(t, out, "No formula was found that does better than a constant.")
}

func TestTimeoutKeepsTheBestSoFar(t *testing.T) {
	dir, fit := workspace(t)
	out, stderr, status := fit("-restarts 1000000 -timeout 50ms -save m.json lawless.csv")
	require.Equal(t, 1, status)
	require.Contains(t, stderr, "best formula so far")
	require.Contains(t, out, "y = ")
	require.FileExists(t, filepath.Join(dir, "m.json"))
}

func TestFailures(t *testing.T) {
	_, fit := workspace(t)
	for _, c := range []struct {
		args, message string
		status        int
	}{
		{"text.csv", `line 3, column "u": "two" is not a number`, 1},
		{learn + "-test gap.csv", `gap.csv: line 3, column "v": the cell is empty`, 1},
		{"-target z train.csv", `no column "z"`, 1},
		{"off.csv", "too few", 1},
		{"-model train.csv", "not a saved model", 1},
		{learn + "-save train.csv", "would overwrite", 2},
		{learn + "-plot p.gif", "must end in", 2},
		{"-model m.json -target y", "does not go with -model", 2},
		{"-units u=furlong", "not an SI unit", 2},
		{learn + "-units u=m,y=m", `no dimension is given for "v"`, 1},
		{"-functions gamma", `no function "gamma"`, 2},
	} {
		out, stderr, status := fit(c.args)
		require.Empty(t, out)
		require.Contains(t, stderr, c.message)
		require.Equal(t, c.status, status, c.args)
	}
}
