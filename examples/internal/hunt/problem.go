package hunt

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/games"
)

// The built-in games.
const (
	Hirsch      = "hirsch"
	Monotone    = "monotone"
	Neighbourly = "neighbourly"
)

// A Problem describes a search in full, so that another process can join it.
// Zero fields mean the defaults of the flags.
type Problem struct {
	Game string `json:"game"`
	Dim  int    `json:"dim"`
	// Size is the number of vertices, or of facets for Monotone.
	Size int `json:"size"`
	Goal int `json:"goal"`
	// Types is for Neighbourly, and the next five for Hirsch.
	Types     int    `json:"types"`
	StartSize int    `json:"start_size"`
	Top       int    `json:"top,omitempty"`
	Round     bool   `json:"round,omitempty"`
	Rigid     bool   `json:"rigid"`
	Fitness   string `json:"fitness"`

	Move     string `json:"move"`
	Guide    string `json:"guide"`
	Symmetry string `json:"symmetry,omitempty"`
	// Brain names the file of a trained guide, which then learns no more.
	Brain string `json:"-"`

	// Own, if not nil, is the game in place of a built-in one. Settings then has
	// the flags that were given for it, and Target its goal.
	Own      *OwnGame  `json:"-"`
	Settings []Setting `json:"settings,omitempty"`
	Target   string    `json:"target,omitempty"`
}

// AddFlags adds the flags of the problem's game.
func (p *Problem) AddFlags(flags *flag.FlagSet) {
	p.addMethodFlags(flags)
	if p.Own != nil {
		p.addOwnFlags(flags)
		return
	}
	switch p.Game {
	case Hirsch:
		flags.IntVar(&p.Dim, "dim", 5, "dimension")
		flags.IntVar(&p.Size, "vertices", 0, "the most vertices that the prismatoid may have (default: any number)")
		flags.IntVar(&p.Goal, "goal", 0, "width wanted (default: the dimension plus 1)")
		flags.IntVar(&p.StartSize, "start-vertices", 0, fmt.Sprintf("vertices of a random start (default: -vertices if rigid, else at least %d)", roomy))
		flags.BoolVar(&p.Rigid, "rigid", false, "never add or delete a vertex")
		flags.StringVar(&p.Fitness, "fitness", "", "comma-separated `names` of fitness functions to take in turn, or all (default density): "+strings.Join(games.WidthFitness(), ", "))
		flags.IntVar(&p.Top, "top", 0, "vertices on one base of a random start (default: half, or one fewer)")
		flags.BoolVar(&p.Round, "round", false,
			"draw the bases of a random start from spheres, and not thin like the known examples")
	case Monotone:
		flags.IntVar(&p.Dim, "dim", 5, "dimension")
		flags.IntVar(&p.Size, "facets", 9, "number of facets")
		flags.IntVar(&p.Goal, "goal", 0, "vertices wanted on the path (default: the least upper bound known)")
	case Neighbourly:
		flags.IntVar(&p.Dim, "dim", 6, "dimension")
		flags.IntVar(&p.Size, "vertices", 10, "number of vertices")
		flags.IntVar(&p.Goal, "goal", 0, "every set of this many vertices must be a face (default: half the dimension)")
		flags.IntVar(&p.Types, "types", 0, "collect this many combinatorial types, the cyclic one included (default: one that is not cyclic)")
	}
}

// roomy is a number of vertices at which width 6 is easy to reach.
const roomy = 28

// A Setup is a problem made ready for [hopper.Search].
type Setup struct {
	Game    hopper.Game
	Options hopper.Options
	// Guide is nil if there is none that learns.
	Guide hopper.Learner
	// quantity names the value on a plot.
	quantity string
	// size is the number of points that every polytope of the search has, or 0.
	size int
}

// Setup builds the game. Its error is a [cli.UsageError].
func (p Problem) Setup(seed uint64, workers int) (*Setup, error) {
	s := &Setup{Options: hopper.Options{Seed: seed, Workers: workers, Goal: hopper.Goal{Value: p.Goal}}}
	err := p.setGame(s)
	if err == nil {
		err = p.setMethod(s)
	}
	if err != nil {
		return nil, cli.UsageError(err.Error())
	}
	return s, nil
}

func (p Problem) setGame(s *Setup) (err error) {
	if p.Own != nil {
		return p.setOwn(s)
	}
	if min(p.Size, p.Goal, p.Types, p.StartSize, p.Top) < 0 {
		return errors.New("no number may be negative")
	}
	goal, most := &s.Options.Goal, 0
	switch p.Game {
	case Hirsch:
		return p.setHirsch(s)
	case Monotone:
		s.quantity, s.size = "vertices on the path", p.Size
		s.Game, err = games.Monotone(p.Size, p.Dim)
		if err == nil {
			most = int(games.UpperBound(p.Size, p.Dim))
		}
		if p.Size == 9 && p.Dim == 6 {
			// No path meets all 30 vertices (the bound quoted in the Hopper paper, section 4.2).
			goal.Value = cmp.Or(goal.Value, 29)
		}
	case Neighbourly:
		s.quantity, s.size = "neighbourliness", p.Size
		s.Game, err = games.Neighbourly(p.Size, p.Dim, p.Types > 0)
		most, goal.Kinds = p.Dim/2, p.Types
	default:
		return fmt.Errorf("there is no game %q", p.Game)
	}
	if goal.Value = cmp.Or(goal.Value, most); err == nil && goal.Value > most {
		return fmt.Errorf("no such polytope has a value above %d", most)
	}
	if err == nil && p.Types > 0 && goal.Value < most {
		return errors.New("-types tells only neighbourly polytopes apart, so it does not go with a lower -goal")
	}
	return err
}

func (p Problem) setHirsch(s *Setup) (err error) {
	start := cmp.Or(p.StartSize, max(p.Size, roomy))
	if p.Rigid {
		start = cmp.Or(p.StartSize, p.Size, roomy)
	}
	if p.Size > 0 && (p.Size < 2*p.Dim+2 || p.Rigid && start > p.Size) {
		return fmt.Errorf("-vertices must be at least %d, and in a rigid search no less than -start-vertices", 2*p.Dim+2)
	}
	fitness := strings.FieldsFunc(p.Fitness, func(r rune) bool { return r == ',' || r == ' ' })
	if p.Fitness == "all" || p.Fitness == "" && p.Move == "paper" {
		fitness = games.WidthFitness()
	}
	s.Options.Goal = hopper.Goal{Value: cmp.Or(p.Goal, p.Dim+1), Vertices: p.Size}
	s.Options.Flexible, s.quantity = !p.Rigid, "width"
	s.Game, err = games.Width(start, p.Dim, fitness...)
	if err == nil {
		s.Game.Start, err = games.Prismatoids{Vertices: start, Dim: p.Dim, Top: p.Top, Round: p.Round}.Start()
	}
	return err
}
