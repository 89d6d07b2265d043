// Benchmark times the example programs beside PALP, TOPCOM, lrs, cddlib, Normaliz and scipy,
// and checks the samplers against exact counts. It prints the figures of docs/performance.md.
//
// Run it from the root of the checkout, on Linux, with the peers installed. Each
// comparison is of whole processes pinned to the same core, and stops if the two
// sides disagree.
package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/examples/internal/cli"
)

type part struct {
	name string
	run  func(*bench, context.Context) error
	// programs are those that it times.
	programs []string
}

// The first few compare with the peers, and are the default.
const defaultParts = 4

var parts = []part{
	{"normal-forms", (*bench).normalForms, []string{"polytope", "facets"}},
	{"counts", (*bench).counts, []string{"count"}},
	{"regular", (*bench).regularListing, []string{"count"}},
	{"workers", (*bench).workers, []string{"polytope", "count", "hirsch"}},
	{"hulls", (*bench).conversions, []string{"hull"}},
	{"hodge", (*bench).hodgeNumbers, []string{"polytope"}},
	{"polygons", (*bench).polygons, nil},
	{"facet-sampler", (*bench).facetSampler, nil},
	{"frst-sampler", (*bench).frstSampler, nil},
	{"frst-default", (*bench).frstDefault, nil},
	{"frst-annealing", (*bench).frstAnnealing, nil},
	{"frst-reach", (*bench).frstReach, nil},
	{"regularity", (*bench).regularity, nil},
	{"main-job", (*bench).mainJob, []string{"estimate"}},
	{"frst-sums", (*bench).frstSums, nil},
	{"two-face-sums", (*bench).twoFaceSums, nil},
	{"two-face-list", (*bench).twoFaceList, nil},
	{"two-face-reach", (*bench).twoFaceReach, nil},
	{"two-face-coverage", (*bench).twoFaceCoverage, nil},
	{"two-face-491", (*bench).twoFaceLargest, nil},
	{"largest-threefold", (*bench).largestThreefold, nil},
	{"threefold-rate", (*bench).threefoldRate, []string{"generate", "threefold"}},
	{"cube", (*bench).cube, nil},
	{"grid", (*bench).grid, nil},
	{"evaluations", (*bench).evaluations, []string{"hirsch"}},
	{"records", (*bench).records, nil},
	{"ablation", (*bench).ablation, nil},
	{"reach", (*bench).reach, nil},
	{"swarm", (*bench).swarm, []string{"swarm"}},
	{"crowd", (*bench).crowd, []string{"swarm"}},
}

type bench struct {
	app       *cli.App
	data, dir string
	list      string
	baseline  string
	guides    string
}

func main() {
	var names []string
	for _, p := range parts {
		names = append(names, p.name)
	}
	b := &bench{app: cli.New("benchmark", "[-data DIR] [PART...]",
		"Runs the parts named, or the first four, of: "+strings.Join(names, " "))}
	b.app.Flags.StringVar(&b.data, "data", cmp.Or(os.Getenv("FACETWORK_DATA"), "."),
		"`directory` with Kreuzer and Skarke's v26.gz and reflexive-3d.txt")
	b.app.Flags.StringVar(&b.list, "list", "",
		"`file` of polytopes for main-job and the frst and two-face parts (default: v26.gz), "+
			"or of the output of estimate -json for reach")
	b.app.Flags.StringVar(&b.baseline, "baseline", "", "another build of the estimate `program`, for main-job")
	b.app.Flags.StringVar(&b.guides, "guides", "",
		"`directory` that holds run directories in which guides were trained, for ablation")
	b.app.Run(func(ctx context.Context) (err error) {
		wanted := b.app.Args
		if len(wanted) == 0 {
			wanted = names[:defaultParts]
		}
		if slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(names, name) }) {
			return cli.UsageError("the parts are: " + strings.Join(names, " "))
		}
		if b.dir, err = os.MkdirTemp("", "facetwork"); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(b.dir) }()
		for _, name := range wanted {
			if err := b.runPart(ctx, parts[slices.Index(names, name)]); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		return nil
	})
}

func (b *bench) runPart(ctx context.Context, p part) error {
	for _, program := range p.programs {
		if out, err := exec.CommandContext(ctx, "go", "build", "-o", b.dir, "./examples/"+program).CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", program, err, out)
		}
	}
	return p.run(b, ctx)
}

func (b *bench) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(b.app.Out, format+"\n", args...) // a failure is reported at exit
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// log10 takes a count of under 10^308.
func log10(n *big.Int) float64 {
	x, _ := n.Float64()
	return math.Log10(x)
}
