package search

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"

	"github.com/facetwork/facetwork/hopper"
)

// An OwnGame is a game that a program brings, with flags of its own.
type OwnGame struct {
	Flags *flag.FlagSet
	// Pose is called once the flags are set.
	Pose func() (Posed, error)
}

// Posed is what a program makes of its flags.
type Posed struct {
	// Game must have a Name that holds every flag which changes the game, since a
	// run directory or a swarm serves one name.
	Game hopper.Game
	// Goal is the default of -goal. Without either, a search runs until it is stopped.
	Goal hopper.Goal
	// Flexible lets the number of vertices change.
	Flexible bool
	// Quantity names the value on the plot.
	Quantity string
}

// A Setting is a flag of an [OwnGame] as it was given.
type Setting struct{ Name, Value string }

// A recorder is a flag that notes what it is given, for the workers of a swarm.
type recorder struct {
	*flag.Flag
	problem *Problem
}

func (r recorder) String() string {
	if r.Flag == nil { // package flag asks the zero value
		return ""
	}
	return r.Value.String()
}

func (r recorder) Set(text string) error {
	r.problem.Settings = append(r.problem.Settings, Setting{r.Name, text})
	return r.Value.Set(text)
}

func (r recorder) IsBoolFlag() bool {
	boolean, ok := r.Value.(interface{ IsBoolFlag() bool })
	return ok && boolean.IsBoolFlag()
}

func (p *Problem) addOwnFlags(flags *flag.FlagSet) {
	flags.StringVar(&p.Target, "goal", "",
		"stop at this `value`, a whole number, decimal or fraction (default: the game's own, if it has one)")
	p.Own.Flags.VisitAll(func(f *flag.Flag) { flags.Var(recorder{f, p}, f.Name, f.Usage) })
}

// Adopt gives a problem that came from another process this program's game, with the same flags.
func (p *Problem) Adopt(own *OwnGame) error {
	p.Own = own
	own.Flags.VisitAll(func(f *flag.Flag) {
		if f.Value.String() != f.DefValue {
			_ = f.Value.Set(f.DefValue) // an earlier job set it; one that has no way back keeps its value
		}
	})
	for _, setting := range p.Settings {
		if err := own.Flags.Set(setting.Name, setting.Value); err != nil {
			return fmt.Errorf("the job's flag -%s: %w", setting.Name, err)
		}
	}
	return nil
}

func (p Problem) setOwn(s *Setup) error {
	posed, err := p.Own.Pose()
	if err != nil {
		return err
	}
	s.Game, s.Quantity = posed.Game, cmp.Or(posed.Quantity, "value")
	s.Options.Goal, s.Options.Flexible = posed.Goal, posed.Flexible
	if s.Game.Name == "" {
		return errors.New("the game needs a Name")
	}
	if err := s.Game.Check(); err != nil {
		return err
	}
	if !posed.Flexible {
		s.size = startSize(&s.Game)
	}
	if p.Target == "" {
		return nil
	}
	goal, ok := new(big.Rat).SetString(p.Target)
	if !ok {
		return fmt.Errorf("-goal %s is not a number", p.Target)
	}
	// Values are rounded down, so a goal that is met exactly must be rounded down too.
	s.Options.Goal.Real = new(hopper.RoundDown(goal))
	return nil
}

// startSize returns the number of points of the game's random starts, or 0 if that varies.
func startSize(game *hopper.Game) int {
	random := rand.New(rand.NewPCG(0, 0))
	size := len(game.Start(random))
	for range 32 {
		if len(game.Start(random)) != size {
			return 0
		}
	}
	return size
}
