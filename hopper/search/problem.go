package search

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"
	"time"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/games"
	"github.com/facetwork/facetwork/hopper/measure"
	"github.com/facetwork/facetwork/hopper/rational"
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
	Game string
	Dim  int
	// Size is the number of vertices, or of facets for Monotone.
	Size int
	Goal int
	// Types is for Neighbourly, and the next five for Hirsch.
	Types     int
	StartSize int
	Top       int
	Round     bool
	Rigid     bool
	Fitness   string

	Move     string
	Guide    string
	Symmetry string
	// Brain names the file of a trained guide, which then learns no more.
	Brain string `json:"-"`

	// Own, if not nil, is the game in place of a built-in one. Settings then has
	// the flags that were given for it, and Target its goal.
	Own      *OwnGame `json:"-"`
	Settings []Setting
	Target   string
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
		flags.IntVar(&p.StartSize, "start-vertices", 0,
			fmt.Sprintf("vertices of a random start (default: -vertices if rigid, else at least %d)", easyVertices))
		flags.BoolVar(&p.Rigid, "rigid", false, "never add or delete a vertex")
		flags.StringVar(&p.Fitness, "fitness", "", "comma-separated `names` of fitness functions to take in turn "+
			"(default density):\n"+games.Branching+", or these ten, which all stands for:\n"+
			strings.Join(games.WidthFitness(), ", "))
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
		flags.IntVar(&p.Types, "types", 0,
			"collect this many combinatorial types, the cyclic one included (default: one that is not cyclic)")
	}
}

// easyVertices is a number of vertices at which width 6 is easy to reach.
const easyVertices = 28

// A Setup is a problem made ready for [hopper.Search].
type Setup struct {
	Game    hopper.Game
	Options hopper.Options
	// Guide is nil if there is none that learns.
	Guide hopper.Learner
	// Quantity names the value on a plot.
	Quantity string
	// size is the number of points that every polytope of the search has, or 0.
	size int
}

// Setup builds the game.
func (p Problem) Setup(seed uint64, workers int) (*Setup, error) {
	s := &Setup{Options: hopper.Options{Seed: seed, Workers: workers, Goal: hopper.Goal{Value: p.Goal}}}
	if err := p.setGame(s); err != nil {
		return nil, err
	}
	return s, p.setMethod(s)
}

// StartAt adds a polytope for the search to start from. Its name is for finds and errors.
func (s *Setup) StartAt(ctx context.Context, p *rational.Polytope, name string) error {
	start, err := s.Game.StartAt(ctx, p, name)
	if err != nil {
		return err
	}
	n, most := len(start.Points), s.Options.Goal.Vertices
	if s.size > 0 && n != s.size || !s.Options.Flexible && most > 0 && n > most {
		return fmt.Errorf("%s has %d %s, and the search %d", name, n, s.Points(), max(s.size, most))
	}
	s.Options.Starts = append(s.Options.Starts, start)
	return nil
}

// Points says what the points of a find are to its polytope: "vertices" or "facets".
func (s *Setup) Points() string {
	if s.Game.Polar {
		return "facets"
	}
	return "vertices"
}

var errTimeUp = errors.New("the time is up")

// Attempt searches until the goal is reached or the limit has passed, which is no error.
func (s *Setup) Attempt(ctx context.Context, limit time.Duration) (hopper.Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errTimeUp)
	defer cancel()
	result, err := hopper.Search(ctx, s.Game, &s.Options)
	if errors.Is(err, errTimeUp) {
		err = nil
	}
	return result, err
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
		s.Quantity, s.size = "vertices on the path", p.Size
		s.Game, err = games.Monotone(p.Size, p.Dim)
		if err == nil {
			most = int(measure.UpperBound(p.Size, p.Dim))
		}
		if p.Size == 9 && p.Dim == 6 {
			// No path meets all 30 vertices (the bound quoted in the Hopper paper, section 4.2).
			goal.Value = cmp.Or(goal.Value, 29)
		}
	case Neighbourly:
		s.Quantity, s.size = "neighbourliness", p.Size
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
	start := cmp.Or(p.StartSize, max(p.Size, easyVertices))
	if p.Rigid {
		start = cmp.Or(p.StartSize, p.Size, easyVertices)
	}
	if p.Size > 0 && (p.Size < 2*p.Dim+2 || p.Rigid && start > p.Size) {
		return fmt.Errorf("-vertices must be at least %d, and in a rigid search no less than -start-vertices", 2*p.Dim+2)
	}
	fitness := strings.FieldsFunc(p.Fitness, func(r rune) bool { return r == ',' || r == ' ' })
	if p.Fitness == "all" || p.Fitness == "" && p.Move == "paper" {
		fitness = games.WidthFitness()
	}
	s.Options.Goal = hopper.Goal{Value: cmp.Or(p.Goal, p.Dim+1), Vertices: p.Size}
	s.Options.Flexible, s.Quantity = !p.Rigid, "width"
	s.Game, err = games.Width(start, p.Dim, fitness...)
	if err == nil {
		s.Game.Start, err = games.Prismatoids{Vertices: start, Dim: p.Dim, Top: p.Top, Round: p.Round}.Start()
	}
	return err
}
