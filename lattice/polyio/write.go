package polyio

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/facetwork/facetwork/internal/polyfile"
	"github.com/facetwork/facetwork/internal/textio"
	"github.com/facetwork/facetwork/lattice"
)

// AppendPALP appends points as the columns of a PALP matrix, with comment after
// its size. PALP takes the smaller side of a matrix for the dimension, so there
// must be more points than coordinates. The comment must be one line that does
// not start with a number. On an error, dst is returned as it was.
func AppendPALP(dst []byte, points []lattice.Point, comment string) ([]byte, error) {
	if textio.IsBlank([]byte(comment)) {
		return appendMatrix(dst, points, nil)
	}
	text := []byte("  " + strings.Map(textio.PlainRune, comment))
	if !polyfile.IsComment(text) || strings.ContainsFunc(comment, unicode.IsControl) {
		return dst, fmt.Errorf("the comment %s would not read back as a comment", textio.Quote(text))
	}
	return appendMatrix(dst, points, []byte("  "+comment))
}

// AppendKS appends a record in the layout of the Kreuzer-Skarke list. The points
// are those of the M polytope, and h must give its numbers of points and
// vertices, since their label is what marks the side. Otherwise it is as
// [AppendPALP].
func AppendKS(dst []byte, points []lattice.Point, h Header) ([]byte, error) {
	var buf [96]byte
	text := h.append(append(buf[:0], ' '))
	if c, err := polyfile.ParseLabels(text); err != nil || Header(c.Header) != h || h.MPoints <= 0 || h.MVertices <= 0 {
		return dst, fmt.Errorf("the header %+v lacks the counts of M, or would not read back", h)
	}
	return appendMatrix(dst, points, text)
}

func appendMatrix(dst []byte, points []lattice.Point, text []byte) ([]byte, error) {
	dim, err := dimension(points)
	if err != nil {
		return dst, err
	}
	if len(points) <= dim {
		return dst, fmt.Errorf("a PALP matrix cannot hold %d points of %d coordinates: it needs more points than coordinates",
			len(points), dim)
	}
	var buf [20]byte
	var least, most int64
	for _, p := range points {
		least, most = min(least, slices.Min(p)), max(most, slices.Max(p))
	}
	width := 1 + max(3, len(strconv.AppendInt(buf[:0], least, 10)), len(strconv.AppendInt(buf[:0], most, 10)))
	if row := width * len(points); row > textio.MaxLineBytes || len(text) > textio.MaxLineBytes/2 ||
		dim*(row+1)+len(text) > textio.MaxRecordBytes {
		return dst, textio.OverLimit(textio.MaxRecordBytes, "bytes of text for one polytope, or half that in one line")
	}

	dst = append(strconv.AppendInt(dst, int64(dim), 10), ' ')
	dst = strconv.AppendInt(dst, int64(len(points)), 10)
	dst = append(append(dst, text...), '\n')
	for i := range dim {
		for _, p := range points {
			if x := p[i]; width == 4 && -9 <= x && x <= 9 { // nearly all numbers of a long list
				dst = append(dst, ' ', ' ', " -"[x>>63&1], '0'+byte(max(x, -x)))
				continue
			}
			digits := strconv.AppendInt(buf[:0], p[i], 10)
			for range width - len(digits) {
				dst = append(dst, ' ')
			}
			dst = append(dst, digits...)
		}
		dst = append(dst, '\n')
	}
	return dst, nil
}

// AppendTOPCOM appends points, each with a homogenising 1 added, and then the
// symmetry generators, which are permutations of their indices. The list of
// generators is written even when empty, which marks the points as homogeneous.
// On an error, dst is returned as it was.
func AppendTOPCOM(dst []byte, points []lattice.Point, symmetries [][]int) ([]byte, error) {
	dim, err := dimension(points)
	if err == nil {
		err = polyfile.CheckSize(int64(len(points)), int64(dim+1))
	}
	if err != nil {
		return dst, err
	}
	generators := make([]lattice.Point, len(symmetries))
	for i, s := range symmetries {
		for _, v := range s {
			generators[i] = append(generators[i], int64(v))
		}
		if len(s) != len(points) || !isPermutation(generators[i]) {
			return dst, fmt.Errorf("symmetry %d is not a permutation of 0 to %d", i, len(points)-1)
		}
	}
	return appendList(appendList(dst, points, ",1]"), generators, "]"), nil
}

func isPermutation(p lattice.Point) bool {
	for i, v := range slices.Sorted(slices.Values(p)) {
		if v != int64(i) {
			return false
		}
	}
	return true
}

func appendList(dst []byte, rows []lattice.Point, rowEnd string) []byte {
	dst = append(dst, '[')
	for i, row := range rows {
		if i > 0 {
			dst = append(dst, ',')
		}
		before := byte('[')
		for _, v := range row {
			dst, before = strconv.AppendInt(append(dst, before), v, 10), ','
		}
		dst = append(dst, rowEnd...)
	}
	return append(dst, "]\n"...)
}

func dimension(points []lattice.Point) (int, error) {
	if len(points) == 0 || len(points[0]) == 0 {
		return 0, errors.New("there are no points or no coordinates to write")
	}
	dim := len(points[0])
	for i, p := range points {
		if len(p) != dim {
			return 0, fmt.Errorf("point %d has %d coordinates, and the first has %d", i, len(p), dim)
		}
	}
	return dim, polyfile.CheckSize(int64(len(points)), int64(dim))
}

// WritePALP writes what [AppendPALP] appends, or nothing.
func WritePALP(w io.Writer, points []lattice.Point, comment string) error {
	text, err := AppendPALP(nil, points, comment)
	return write(w, text, err)
}

// WriteKS writes what [AppendKS] appends, or nothing.
func WriteKS(w io.Writer, points []lattice.Point, h Header) error {
	text, err := AppendKS(nil, points, h)
	return write(w, text, err)
}

// WriteTOPCOM writes what [AppendTOPCOM] appends, or nothing.
func WriteTOPCOM(w io.Writer, points []lattice.Point, symmetries [][]int) error {
	text, err := AppendTOPCOM(nil, points, symmetries)
	return write(w, text, err)
}

func write(w io.Writer, text []byte, err error) error {
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}
