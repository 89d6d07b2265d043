package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/facetwork/facetwork/internal/exact"
)

// families give the vertices of a polytope of each dimension from 5 to 12.
var families = []struct {
	name     string
	vertices func(dim int, random *rand.Rand) [][]int64
}{
	{"cube", func(dim int, _ *rand.Rand) [][]int64 { return corners(dim, upTo(1<<dim)) }},
	{"cross", crossPolytope},
	{"cyclic", cyclicPolytope},
	{"0/1", func(dim int, random *rand.Rand) [][]int64 { return corners(dim, random.Perm(1 << dim)[:3*dim]) }},
	{"Birkhoff", birkhoffFace},
}

func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// corners returns the vertices of the unit cube with the given binary digits.
func corners(dim int, numbers []int) [][]int64 {
	points := make([][]int64, len(numbers))
	for i, number := range numbers {
		for j := range dim {
			points[i] = append(points[i], int64(number>>j&1))
		}
	}
	return points
}

func crossPolytope(dim int, _ *rand.Rand) [][]int64 {
	points := make([][]int64, 2*dim)
	for i := range points {
		points[i] = make([]int64, dim)
		points[i][i/2] = int64(1 - 2*(i%2))
	}
	return points
}

// cyclicPolytope has the points 1 to 2 dim + 1 of the moment curve.
func cyclicPolytope(dim int, _ *rand.Rand) [][]int64 {
	points := make([][]int64, 2*dim+1)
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
func birkhoffFace(dim int, _ *rand.Rand) [][]int64 {
	order := int(math.Ceil(math.Sqrt(float64(dim)))) + 1
	var matrices [][]int64
	for number := range int(math.Pow(float64(order), float64(order))) {
		matrix, used := make([]int64, order*order), 0
		for row := range order {
			matrix[row*order+number%order], used, number = 1, used|1<<(number%order), number/order
		}
		if used == 1<<order-1 {
			matrices = append(matrices, matrix)
		}
	}
	for k := range (order-1)*(order-1) - dim {
		entry := k%order*order + (k+k/order)%order
		matrices = slices.DeleteFunc(matrices, func(m []int64) bool { return m[entry] == 1 })
	}
	ones := exact.VectorOf(slices.Repeat([]int64{1}, len(matrices)))
	spanning := slices.Insert(exact.MatrixOf(matrices).Transpose(), 0, ones).Independent()[1:]
	points := make([][]int64, len(matrices))
	for i, m := range matrices {
		for _, entry := range spanning {
			points[i] = append(points[i], m[entry-1])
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
			var rows exact.Matrix
			for _, v := range family.vertices(dim, rand.New(rand.NewPCG(b.app.Seed, uint64(dim)))) {
				rows = append(rows, exact.VectorOf(slices.Insert(v, 0, 1)))
			}
			for _, isV := range []bool{true, false} {
				result, seconds, err := b.convert(ctx, rows, isV)
				if err != nil {
					return fmt.Errorf("%s in dimension %d: %w", family.name, dim, err)
				}
				ratio := min(seconds[1], seconds[2]) / seconds[0]
				ratios, normalizRatios = append(ratios, ratio), append(normalizRatios, seconds[3]/seconds[0])
				b.printf("%-9s %3d %7d %7d %9.1f %9.1f %9.1f %9.1f %8.2f", family.name, rows.Cols()-1, len(rows), len(result),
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

// convert returns our result, which each peer that finishes must confirm, and the CPU
// seconds of ourselves, lrs, cddlib and Normaliz.
func (b *bench) convert(
	ctx context.Context, rows exact.Matrix, isV bool,
) (result exact.Matrix, seconds [4]float64, err error) {
	file, project := filepath.Join(b.dir, "polytope"), filepath.Join(b.dir, "normaliz")
	err = errors.Join(os.WriteFile(file, cddText(rows, isV), 0o600),
		os.WriteFile(project+".in", normalizText(rows, isV), 0o600))
	if err != nil {
		return nil, seconds, err
	}
	for i, args := range [][]string{
		{filepath.Join(b.dir, "hull"), "-"}, {"lrs"}, {"cddexec_gmp", "--rep"}, {"normaliz", "-x=1", project},
	} {
		// A peer is stopped once it is well behind, and that time stands for its own.
		limit := time.Duration(max(1, 3*seconds[0]) * float64(time.Second))
		if i == 0 {
			limit = time.Minute
		}
		var output []byte
		seconds[i], output, err = cpuTime(ctx, limit, file, args...)
		switch {
		case i > 0 && errors.Is(err, errStopped):
			continue
		case err != nil:
		case i == 0:
			result, err = parseCDD(output)
		case i < 3:
			err = confirm(result, output)
		default:
			err = confirmCount(len(result), project+".out", isV)
		}
		if err != nil {
			return nil, seconds, fmt.Errorf("%s: %w", args[0], err)
		}
	}
	return result, seconds, nil
}

func appendRows(text []byte, rows exact.Matrix) []byte {
	for _, row := range rows {
		text = fmt.Appendln(text, strings.Trim(fmt.Sprint(row), "[]"))
	}
	return text
}

func cddText(rows exact.Matrix, isV bool) []byte {
	kind := map[bool]string{true: "V", false: "H"}[isV]
	head := fmt.Appendf(nil, "%s-representation\nbegin\n%d %d rational\n", kind, len(rows), rows.Cols())
	return append(appendRows(head, rows), "end\n"...)
}

// normalizText asks for the other description of the cone over the polytope, and no more.
func normalizText(rows exact.Matrix, isV bool) []byte {
	kind := map[bool]string{true: "cone", false: "inequalities"}[isV]
	head := fmt.Appendf(nil, "amb_space %d\n%s %d\n", rows.Cols(), kind, len(rows))
	return append(appendRows(head, rows), "SupportHyperplanes\n"...)
}

// parseCDD returns the primitive rows of the last matrix in a text, sorted. lrs starts
// again when its numbers overflow, and does not count its rows.
func parseCDD(text []byte) (rows exact.Matrix, err error) {
	_, body, _ := bytes.Cut(text[max(bytes.LastIndex(text, []byte("begin")), 0):], []byte("rational"))
	body, _, ended := bytes.Cut(body, []byte("end"))
	if !ended {
		return nil, errors.New("it printed no matrix")
	}
	for line := range strings.Lines(string(body)) {
		var row []*big.Rat
		for field := range strings.FieldsSeq(line) {
			if x, ok := new(big.Rat).SetString(field); ok && line[0] != '*' {
				row = append(row, x)
			}
		}
		if row != nil {
			rows = append(rows, exact.Integral(row))
		}
	}
	slices.SortFunc(rows, exact.Vector.Compare)
	return rows, nil
}

// confirm allows for lrs, which may print a row more than once.
func confirm(ours exact.Matrix, output []byte) error {
	theirs, err := parseCDD(output)
	equal := func(a, b exact.Vector) bool { return a.Compare(b) == 0 }
	if err == nil && !slices.EqualFunc(ours, slices.CompactFunc(theirs, equal), equal) {
		err = fmt.Errorf("its %d rows differ from our %d", len(theirs), len(ours))
	}
	return err
}

func confirmCount(ours int, report string, isV bool) error {
	text, err := os.ReadFile(report)
	what := map[bool]string{true: "support hyperplanes", false: "extreme rays"}[isV]
	if err == nil && !regexp.MustCompile(`(?m)^`+strconv.Itoa(ours)+" "+what).Match(text) {
		err = fmt.Errorf("it does not find our %d %s", ours, what)
	}
	return err
}
