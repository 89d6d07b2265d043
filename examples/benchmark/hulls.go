package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/facetwork/facetwork/lattice"
)

// families give the vertices of a polytope of each dimension from 5 to 12.
var families = []struct {
	name     string
	vertices func(dim int, random *rand.Rand) []lattice.Point
}{
	{"cube", func(dim int, random *rand.Rand) []lattice.Point {
		return corners(dim, slices.Sorted(slices.Values(random.Perm(1<<dim))))
	}},
	{"cross", crossPolytope},
	{"cyclic", cyclicPolytope},
	{"0/1", func(dim int, random *rand.Rand) []lattice.Point { return corners(dim, random.Perm(1 << dim)[:3*dim]) }},
	{"Birkhoff", birkhoffFace},
}

// corners returns the vertices of the unit cube with the given binary digits.
func corners(dim int, numbers []int) []lattice.Point {
	points := make([]lattice.Point, len(numbers))
	for i, number := range numbers {
		for j := range dim {
			points[i] = append(points[i], int64(number>>j&1))
		}
	}
	return points
}

func crossPolytope(dim int, _ *rand.Rand) []lattice.Point {
	points := make([]lattice.Point, 2*dim)
	for i := range points {
		points[i] = make([]int64, dim)
		points[i][i/2] = int64(1 - 2*(i%2))
	}
	return points
}

// cyclicPolytope has the points 1 to 2 dim + 1 of the moment curve.
func cyclicPolytope(dim int, _ *rand.Rand) []lattice.Point {
	points := make([]lattice.Point, 2*dim+1)
	for i := range points {
		for power := int64(i + 1); len(points[i]) < dim; power *= int64(i + 1) {
			points[i] = append(points[i], power)
		}
	}
	return points
}

// birkhoffFace returns the Birkhoff polytope of order 4 in dimension 9. The other
// dimensions have none, and get the face of the next one on which some entries are 0,
// those of the diagonal first. The coordinates are as many entries as span it.
func birkhoffFace(dim int, _ *rand.Rand) []lattice.Point {
	order := int(math.Ceil(math.Sqrt(float64(dim)))) + 1
	var matrices []lattice.Point
	for number := range int(math.Pow(float64(order), float64(order))) {
		matrix, used := make(lattice.Point, order*order), 0
		for row := range order {
			matrix[row*order+number%order], used, number = 1, used|1<<(number%order), number/order
		}
		if used == 1<<order-1 {
			matrices = append(matrices, matrix)
		}
	}
	for k := range (order-1)*(order-1) - dim {
		entry := k%order*order + (k+k/order)%order
		matrices = slices.DeleteFunc(matrices, func(m lattice.Point) bool { return m[entry] == 1 })
	}
	// An entry becomes a coordinate if it raises the dimension.
	points := make([]lattice.Point, len(matrices))
	for entry := 0; len(points[0]) < dim; entry++ {
		wider := make([]lattice.Point, len(points))
		for i, m := range matrices {
			wider[i] = append(slices.Clip(points[i]), m[entry])
		}
		if p, err := lattice.NewPolytope(wider); err == nil && p.Dim() == p.AmbientDim() {
			points = wider
		}
	}
	return points
}

// conversions times hull on each polytope's vertices and then on its facets.
func (b *bench) conversions(ctx context.Context) error {
	var ratios, normalizRatios []float64
	b.printf("%-9s %3s %7s %7s %9s %9s %9s %9s %8s",
		"polytope", "dim", "rows", "result", "ours, ms", "lrs", "cddlib", "Normaliz", "ratio")
	for _, family := range families {
		for dim := 5; dim <= 12; dim++ {
			var rows []string
			for _, v := range family.vertices(dim, rand.New(rand.NewPCG(b.app.Seed, uint64(dim)))) {
				rows = append(rows, "1 "+strings.Trim(fmt.Sprint(v), "[]"))
			}
			for _, isV := range []bool{true, false} {
				result, seconds, err := b.convert(ctx, rows, isV)
				if err != nil {
					return fmt.Errorf("%s in dimension %d: %w", family.name, dim, err)
				}
				ratio := min(seconds[1], seconds[2]) / seconds[0]
				ratios, normalizRatios = append(ratios, ratio), append(normalizRatios, seconds[3]/seconds[0])
				b.printf("%-9s %3d %7d %7d %9.1f %9.1f %9.1f %9.1f %8.2f", family.name, dim, len(rows), len(result),
					1e3*seconds[0], 1e3*seconds[1], 1e3*seconds[2], 1e3*seconds[3], ratio)
				rows = result
			}
		}
	}
	for i, r := range [][]float64{ratios, normalizRatios} {
		b.printf("%d hulls against %s: median ratio %.2f, from %.2f to %.0f",
			len(r), [...]string{"the better of lrs and cddlib", "Normaliz"}[i], median(r), slices.Min(r), slices.Max(r))
	}
	return nil
}

// convert returns our rows, which each peer that finishes must confirm, and the CPU seconds
// of ourselves, lrs, cddlib and Normaliz. The last is asked for the other description of the
// cone over the polytope, and no more.
func (b *bench) convert(ctx context.Context, rows []string, isV bool) (result []string, seconds [4]float64, err error) {
	representation, given, found := "V", "cone", "support hyperplanes"
	if !isV {
		representation, given, found = "H", "inequalities", "extreme rays"
	}
	matrix, width := strings.Join(rows, "\n"), len(strings.Fields(rows[0]))
	cdd := fmt.Appendf(nil, "%s-representation\nbegin\n%d %d rational\n%s\nend\n", representation, len(rows), width, matrix)
	normaliz := fmt.Appendf(nil, "amb_space %d\n%s %d\n%s\nSupportHyperplanes\n", width, given, len(rows), matrix)
	file, project := filepath.Join(b.dir, "rows"), filepath.Join(b.dir, "normaliz")
	if err := errors.Join(os.WriteFile(file, cdd, 0o600), os.WriteFile(project+".in", normaliz, 0o600)); err != nil {
		return nil, seconds, err
	}
	for i, args := range [][]string{
		{filepath.Join(b.dir, "hull"), "-"}, {"lrs"}, {"cddexec_gmp", "--rep"}, {"normaliz", "-x=1", project},
	} {
		// A peer is stopped once it is well behind, and that time stands for its own.
		limit := max(1, 3*seconds[0])
		if i == 0 {
			limit = time.Minute.Seconds()
		}
		var output []byte
		seconds[i], output, err = b.cpuTime(ctx, limit, file, args...)
		switch {
		case i > 0 && errors.Is(err, errStopped):
			continue
		case err != nil:
		case i == 0:
			result = rowsOf(output)
		case i < 3:
			err = confirm(result, output)
		default:
			err = confirmCount(len(result), project+".out", found)
		}
		if err != nil {
			return nil, seconds, fmt.Errorf("%s: %w", args[0], err)
		}
	}
	return result, seconds, nil
}

// rowsOf returns the rows of the last matrix in a text. lrs starts again when its numbers
// overflow, and does not count its rows.
func rowsOf(text []byte) (rows []string) {
	_, body, _ := bytes.Cut(text[max(bytes.LastIndex(text, []byte("begin")), 0):], []byte("rational"))
	body, _, _ = bytes.Cut(body, []byte("end"))
	for line := range strings.Lines(string(body)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '*' {
			rows = append(rows, line)
		}
	}
	return rows
}

// directions returns the set of the rows, each scaled so that its first entry other than 0 is 1 or -1.
func directions(rows []string) map[string]bool {
	set := map[string]bool{}
	for _, row := range rows {
		var scaled []string
		var scale big.Rat
		for field := range strings.FieldsSeq(row) {
			if x, ok := new(big.Rat).SetString(field); ok && x.Sign() != 0 {
				if scale.Sign() == 0 {
					scale.Abs(x)
				}
				field = x.Quo(x, &scale).RatString()
			}
			scaled = append(scaled, field)
		}
		set[strings.Join(scaled, " ")] = true
	}
	return set
}

// confirm allows for lrs, which may print a row more than once.
func confirm(ours []string, output []byte) error {
	theirs := directions(rowsOf(output))
	if len(ours) == 0 || len(theirs) != len(ours) || !maps.Equal(theirs, directions(ours)) {
		return fmt.Errorf("its %d rows differ from our %d", len(theirs), len(ours))
	}
	return nil
}

func confirmCount(ours int, report, what string) error {
	text, err := os.ReadFile(report)
	if err == nil && !bytes.Contains(text, fmt.Appendf(nil, "\n%d %s", ours, what)) {
		err = fmt.Errorf("it does not find our %d %s", ours, what)
	}
	return err
}
