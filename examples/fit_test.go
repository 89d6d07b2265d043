package examples

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// fitDesk returns a directory of tables for y = 2·u·v + 1, and a way to run fit in it.
func fitDesk(t *testing.T) (string, func(args string) (stdout, stderr string, status int)) {
	t.Helper()
	d, train := deskFor(t, "fit"), "name,u,y,v\n"
	lawless := "x,y\n"
	for i := range 30 {
		lawless += fmt.Sprintf("%d,%d\n", i, i*i*i*i*i%101)
		train += fmt.Sprintf("r%d,%d,%d,%d\n", i, i%7, 2*(i%7)*(i%5)+1, i%5)
	}
	for name, text := range map[string]string{"train.csv": train, "test.csv": "v;y;u\n10;201;10\n",
		"off.csv":     "u,v,y\n1,1,7\n",
		"lawless.csv": lawless, "text.csv": "u,y\n1,2\ntwo,3\n", "gap.csv": "u,v,y\n1,2,3\n1,,3\n4,5,6\n"} {
		d.write(name, text)
	}
	return d.dir, func(args string) (string, string, int) {
		cmd := d.command(args)
		cmd.Stdin = strings.NewReader("v,u\n3,0.5\n")
		return outcome(cmd)
	}
}

const learn = "-restarts 2 -target y train.csv "

func TestFitLearnSaveAndPredict(t *testing.T) {
	dir, fit := fitDesk(t)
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

func TestFitBuiltInCase(t *testing.T) {
	_, fit := fitDesk(t)
	for _, args := range []string{"", "-units period=s,length=cm,g=m/s^2"} {
		out, stderr, status := fit(args)
		require.Zero(t, status, stderr)
		require.Contains(t, out, "period = 2*pi*sqrt(length/g)\nThe formula is as good as the noise allows")
	}
}

func TestFitNothingFoundIsSaidInWords(t *testing.T) {
	_, fit := fitDesk(t)
	out, _, _ := fit("-restarts 2 lawless.csv")
	require.Contains(t, out, "No formula was found that does better than a constant.")
}

func TestFitTimeoutKeepsTheBestSoFar(t *testing.T) {
	dir, fit := fitDesk(t)
	out, stderr, status := fit("-restarts 1000000 -timeout 50ms -save m.json lawless.csv")
	require.Equal(t, 1, status)
	require.Contains(t, stderr, "best formula so far")
	require.Contains(t, out, "y = ")
	require.FileExists(t, filepath.Join(dir, "m.json"))
}

func TestFitFailures(t *testing.T) {
	_, fit := fitDesk(t)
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
