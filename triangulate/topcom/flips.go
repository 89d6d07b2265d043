package topcom

import (
	"context"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/triangulate"
)

// Flips returns the flips that TOPCOM finds.
func (Backend) Flips(ctx context.Context, t *triangulate.Triangulation) ([]triangulate.Flip, error) {
	if loneSimplex(t.Configuration()) {
		return nil, nil
	}
	text, _, err := output(ctx, triangulationInput(t), "points2flips")
	switch {
	case err != nil:
		return nil, err
	case flipTable.MatchString(text):
		return parseFlips(t, text)
	case strings.TrimSpace(text) != "":
		return parseNeighbours(ctx, t, text)
	}
	// Silence is an empty list of neighbours only if the count agrees.
	text, _, err = output(ctx, triangulationInput(t), "points2nflips")
	if err == nil && strings.TrimSpace(text) != "0" {
		err = unexpected("no flips, and a count of " + text)
	}
	return nil, err
}

func parseFlips(t *triangulate.Triangulation, text string) ([]triangulate.Flip, error) {
	var flips []triangulate.Flip
	for _, match := range flip.FindAllStringSubmatch(text, -1) {
		sides, err := parseSets("[" + match[1] + "]")
		if err != nil {
			return nil, err
		}
		// The side that goes is the one that is there now.
		if slices.ContainsFunc(t.Faces(len(sides[0])-1), func(f []int) bool { return slices.Equal(f, sides[0]) }) {
			slices.Reverse(sides)
		}
		flips = append(flips, triangulate.Flip{Added: sides[0], Removed: sides[1]})
	}
	return flips, nil
}

// parseNeighbours reads what CYTools' build prints in place of the flips: the
// triangulation after each, one to a line.
func parseNeighbours(ctx context.Context, t *triangulate.Triangulation, text string) ([]triangulate.Flip, error) {
	var flips []triangulate.Flip
	for line := range strings.Lines(strings.TrimSpace(text)) {
		simplices, err := parseListed(line)
		if err == nil && simplices == nil {
			simplices, err = parseSets(line)
		}
		if err != nil {
			return nil, err
		}
		neighbour, err := triangulate.NewTriangulation(ctx, t.Configuration(), simplices)
		if err != nil {
			return nil, err
		}
		f := flipBetween(t, neighbour)
		if len(f.Removed) == 0 || len(f.Added) == 0 {
			return nil, unexpected(line)
		}
		flips = append(flips, f)
	}
	return flips, nil
}

// flipBetween returns the flip from a triangulation to its neighbour. The simplices
// that go have in common the face that is removed, and those that come the face that is
// added. Both also share any point that is in all of the circuit's link.
func flipBetween(from, to *triangulate.Triangulation) triangulate.Flip {
	going, coming := commonPoints(from, to), commonPoints(to, from)
	return triangulate.Flip{Removed: without(going, coming), Added: without(coming, going)}
}

// commonPoints returns the points that are in every simplex of t that other lacks.
func commonPoints(t, other *triangulate.Triangulation) (common []int) {
	others, first := other.Simplices(), true
	for _, simplex := range t.Simplices() {
		switch {
		case slices.ContainsFunc(others, func(s []int) bool { return slices.Equal(s, simplex) }):
		case first:
			common, first = simplex, false
		default:
			common = without(common, without(common, simplex))
		}
	}
	return common
}

func without(points, others []int) []int {
	return slices.DeleteFunc(slices.Clone(points), func(p int) bool { return slices.Contains(others, p) })
}
