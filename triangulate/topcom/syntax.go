package topcom

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/triangulate"
)

var (
	// A listed triangulation is T[..] := {{..},..}; with, in 0.17, a wrapper
	// [id->n,r: ..] around the braces. Some programs print the braces alone.
	// Lines that start Torbit repeat an orbit.
	listed = regexp.MustCompile(`^(?:T\[[^\]]*\]\s*:=[^{]*)?(\{\{[0-9,{} ]*\}\})`)
	// A table of flips starts [n,r:{ or, in 0.17, [n,r:[.
	flipTable = regexp.MustCompile(`^\s*\[\d+,\d+:[\[{]`)
	// Every version of checkregularity ends its standard error with a tally, and
	// 0.17 says nothing else of a regular triangulation.
	tally = regexp.MustCompile(`(?i)checked 1 triangulations, ([01]) non-regular`)
	flip  = regexp.MustCompile(`\[(\{[0-9, ]+\},\s*\{[0-9, ]+\})\]`)

	toBrackets = strings.NewReplacer("{", "[", "}", "]")
	toBraces   = strings.NewReplacer("[", "{", "]", "}")
	toCommas   = strings.NewReplacer(" ", ",")
)

// pointsInput writes the points in homogeneous coordinates on their own span,
// then the symmetries.
func pointsInput(c *triangulate.Configuration, symmetries [][]int) string {
	points := exact.MatrixOf(c.Points())
	return toCommas.Replace(fmt.Sprintf("%v\n%v\n", exact.NewFrame(points).Local(points).Homogenised(), symmetries))
}

func triangulationInput(t *triangulate.Triangulation) string {
	return pointsInput(t.Configuration(), nil) + toBraces.Replace(t.String()) + "\n"
}

func parseSets(text string) (sets [][]int, err error) {
	if json.Unmarshal([]byte(toBrackets.Replace(text)), &sets) != nil {
		return nil, unexpected(text)
	}
	return sets, nil
}

// parseListed returns the simplices on a line of a listing, or nil if the line
// is about something else.
func parseListed(line string) ([][]int, error) {
	if !strings.HasPrefix(line, "T[") && !strings.HasPrefix(line, "{{") {
		return nil, nil
	}
	match := listed.FindStringSubmatch(line)
	if match == nil {
		return nil, unexpected(line)
	}
	return parseSets(match[1])
}

func unexpected(text string) error { return fmt.Errorf("unexpected output from TOPCOM: %.200q", text) }
