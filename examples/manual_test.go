package examples

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
)

func pages(t *testing.T) map[string]string {
	paths, err := filepath.Glob("../docs/*.md")
	require.NoError(t, err)
	texts := map[string]string{}
	for _, path := range append(paths, "../README.md") {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		texts[filepath.ToSlash(path)] = strings.ReplaceAll(string(text), "\r", "")
	}
	return texts
}

var (
	shellSnippet = regexp.MustCompile("(?s:```sh\n(.*?)```)|(?m:((?:^    (?:go|echo) .*\n)+))")
	goSnippet    = regexp.MustCompile("(?s)```go\n(.*?)```")
	link         = regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation  = regexp.MustCompile(`[^\w -]`)
)

// prelude makes "go run" start the programs that are built already. A long command gets
// one processor, and passes if it is still at work after two seconds.
// Swarms are kept to a free port on loopback.
const prelude = `set -eo pipefail
go() {
	[ "$1" = run ] || return 0 # go test is what runs this
	local program=${2##*/} line="${2##*/} ${*:3}"
	case "$line" in
	"swarm serve"*) "$program" "${@:3}" -listen "$ADDRESS" ;;
	"swarm work"*) "$program" "${@:3}" -url "$ADDRESS" ;;
	*"-max-h11 15"* | *" -sample "* | "monotone -facets 10"* | "hirsch -vertices 20"* | \
		"dstep "* | "cypaper "* | "retrain "* | *" F-1-train.csv")
		GOMAXPROCS=1 timeout -s INT 2 "$program" "${@:3}" || [ $? = 124 ]
		cp v06.gz high.txt.gz ;; # however far a sample came
	*) "$program" "${@:3}" ;;
	esac
}
srun() { "${@:3}"; }
wait() { builtin wait $!; }
set -x
`

// standIns makes small files for those that the manual names.
const standIns = `set -e
mkdir -p data features/dataset estimate/learned/models
generate -dim 3 -out data/reflexive-3d.txt
generate -max-h11 1 -out v05.gz
generate -min-h11 2 -out v06.gz
cp v05.gz v26.gz; cp v05.gz ks15.txt.gz; cp v06.gz high.txt.gz
facets -store a.db -csv census.csv v05.gz
facets -store b.db v06.gz
{ echo x,y; for x in {1..40}; do echo $x,$((3 * x + 1)); done; } | tee train.csv test.csv > new.csv
cp "$FINDS/prismatoid-20.ext" p20.ext; cp "$FINDS/monotone-10-5.ext" path.ext
dstep -steps 1 -out spindle.ine
`

func TestTheManualsCommandsRun(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "timeout")
	shared := newDesk(t)
	shared.sh(0, standIns)
	snippets := 0
	for path, text := range pages(t) {
		script := prelude
		for _, match := range shellSnippet.FindAllStringSubmatch(text, -1) {
			script += match[1] + match[2]
			snippets++
		}
		if script == prelude {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			require.NoError(t, os.CopyFS(d.dir, os.DirFS(shared.dir)))
			d.finish(0, d.shell("ADDRESS="+testenv.Address(t)+"\n"+script))
		})
	}
	assert.Greater(t, snippets, 15)
}

func squeezed(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

func TestTheManualsGoSnippetsAreTheTestedOnes(t *testing.T) {
	source, err := os.ReadFile("snippets_test.go")
	require.NoError(t, err)
	snippets := 0
	for path, text := range pages(t) {
		for _, match := range goSnippet.FindAllStringSubmatch(text, -1) {
			snippets++
			rest := squeezed(string(source))
			for _, line := range squeezed(match[1]) {
				at := slices.Index(rest, line)
				require.GreaterOrEqual(t, at, 0, "%s: %s", path, line)
				rest = rest[at+1:]
			}
		}
	}
	assert.Equal(t, 5, snippets)
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	texts := pages(t)
	for path, text := range texts {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := path
			if match[1] != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(path), match[1]))
			}
			if strings.Contains(match[1], "://") || !assert.FileExists(t, target, path) || match[2] == "" {
				continue
			}
			var anchors []string
			for _, h := range heading.FindAllStringSubmatch(texts[target], -1) {
				anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
			}
			assert.Contains(t, anchors, match[2], fmt.Sprint(path, " links to ", target))
		}
	}
}
