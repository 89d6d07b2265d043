package search

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/brain"
)

func (p *Problem) addMethodFlags(flags *flag.FlagSet) {
	moves := "how polytopes are changed: `anneal`; slow, which anneals for longer, for large problems;\n" +
		"stretch, which adds moves at very different scales in different directions;\n" +
		"hop, the Hopper paper's move; or paper, which also rescales after each hop"
	if p.Is(Hirsch) {
		moves += "\nand takes all ten fitness functions; or torus, the default in dimension 5"
	}
	flags.StringVar(&p.Move, "move", "", moves)
	flags.StringVar(&p.Guide, "guide", "",
		"what learns to choose the hyperplanes of hops: `none` (the default), or paper, the Hopper paper's brain")
	flags.StringVar(&p.Symmetry, "symmetry", "",
		"hold the search to the group of these signed `permutations` of the coordinates, or to none;\n"+
			"2,-1,3/1,2,-3 stands for (x,y,z) -> (y,-x,z) and (x,y,-z)")
}

// Is reports whether the game is the given built-in one.
func (p Problem) Is(game string) bool { return p.Own == nil && p.Game == game }

func (p Problem) setMethod(s *Setup) error {
	if err := p.setSymmetry(&s.Game); err != nil {
		return err
	}
	guide, err := p.newGuide(s)
	if err != nil {
		return err
	}
	// The built-in games anneal at a fixed size, even where hops and shedding change it.
	anneal := hopper.Anneal{}
	if p.Own != nil {
		anneal.Resize = resizing
	}
	switch {
	case p.Move == "hop" || p.Move == "paper" || p.Move == "" && guide != nil:
		s.Game.Moves = []hopper.Move{hopper.Hop{Guide: guide, Rescale: p.Move == "paper"}}
	case guide != nil:
		return errors.New("a -guide serves only -move hop and -move paper")
	case p.Move == "stretch":
		// Proportions change slowly, so these turns are long.
		anneal.Stretch, anneal.Steps = 0.75, 400_000
		s.Game.Moves = []hopper.Move{anneal}
	case p.Move == "slow":
		// Large polytopes settle between these temperatures. The short turns then cool them.
		slow := anneal
		slow.Steps, slow.Hot, slow.Cold = 2_000_000, 0.8, 0.4
		s.Game.Moves = []hopper.Move{slow, anneal}
	case p.Move == "anneal" || p.Move == "" && p.Own != nil && s.Game.Moves == nil:
		s.Game.Moves = []hopper.Move{anneal}
	case p.Move == "" && p.Is(Hirsch) && s.Game.Symmetry != nil:
		s.Game.Moves = nil // the torus would break the symmetry
	case p.Move != "" && (p.Move != "torus" || !p.Is(Hirsch) || p.Dim != 5 || s.Game.Symmetry != nil):
		return errors.New("-move must be anneal, slow, stretch, hop, paper or, " +
			"for prismatoids of dimension 5 without a symmetry, torus")
	}
	return nil
}

// resizing is the share of the steps of a flexible search that add or delete vertices.
const resizing = 0.3

// newGuide returns the guide of the hops, or nil. One that learns is also s.Guide.
func (p Problem) newGuide(s *Setup) (hopper.Guide, error) {
	switch p.Guide {
	case "", "none":
		if p.Brain != "" {
			return nil, errors.New("-brain needs -guide paper")
		}
		return nil, nil
	case "paper":
	default:
		return nil, errors.New("-guide must be none or paper, which also opens any stored guide")
	}
	options := brain.Paper(s.Game.Dim)
	options.Seed = s.Options.Seed
	learner, err := brain.New(options)
	if err != nil {
		return nil, err
	}
	if p.Brain == "" {
		s.Guide = learner
		return learner, nil
	}
	data, err := os.ReadFile(p.Brain)
	if err == nil {
		err = learner.UnmarshalBinary(data)
	}
	if err != nil {
		return nil, fmt.Errorf("-brain %s: %w", p.Brain, err)
	}
	return trained{learner}, nil
}

// A trained guide learns no more, so that a seed fixes the search.
type trained struct{ hopper.Guide }

func (trained) Learn(*hopper.Question, hopper.Outcome) {}

// UseGuide makes the hops ask another guide.
func (s *Setup) UseGuide(guide hopper.Guide) {
	for i, move := range s.Game.Moves {
		if hop, ok := move.(hopper.Hop); ok {
			hop.Guide = guide
			s.Game.Moves[i] = hop
		}
	}
}

// setSymmetry also renames the game, since runs under different groups must not mix.
func (p Problem) setSymmetry(game *hopper.Game) (err error) {
	if p.Symmetry == "" || p.Symmetry == "none" && game.Symmetry == nil {
		return nil
	}
	text := strings.Join(strings.Fields(p.Symmetry), "")
	game.Name += ", symmetry " + text
	if text == "none" {
		game.Symmetry = nil
		return nil
	}
	var generators [][][]int64
	for permutation := range strings.SplitSeq(text, "/") {
		coordinates, ok := parsePermutation(permutation, game.Dim)
		if !ok {
			return fmt.Errorf("-symmetry: %q is not the numbers from 1 to %d, each once, with signs and commas",
				permutation, game.Dim)
		}
		if last := coordinates[game.Dim-1]; p.Is(Hirsch) && max(last, -last) != game.Dim {
			return fmt.Errorf("-symmetry: %q must end in %d or -%[2]d, to keep or swap the bases", permutation, game.Dim)
		}
		generators = append(generators, hopper.SignedPermutation(coordinates...))
	}
	game.Symmetry, err = hopper.NewGroup(generators...)
	return err
}

func parsePermutation(text string, dim int) (coordinates []int, ok bool) {
	for word := range strings.SplitSeq(text, ",") {
		k, err := strconv.Atoi(word)
		if err != nil || k == 0 || k < -dim || k > dim ||
			slices.Contains(coordinates, k) || slices.Contains(coordinates, -k) {
			return nil, false
		}
		coordinates = append(coordinates, k)
	}
	return coordinates, len(coordinates) == dim
}
