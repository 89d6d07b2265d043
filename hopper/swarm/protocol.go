package swarm

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/facetwork/facetwork/hopper"
)

// version is that of the messages and of what is stored.
const version = 1

// The subjects, which are apart so that checking a find holds up nothing else, and
// the stored objects.
const (
	turnsSubject, claimsSubject = "turns", "claims"
	runObject, guideObject      = "run", "guide"
)

// place is a game's part of a swarm.
type place struct {
	space
	game hopper.Game
	tag  string
}

func newPlace(js jetstream.JetStream, game hopper.Game, opts *Options) (place, error) {
	s, err := newSpace(js, opts)
	return place{s, game, digest([]byte(game.Name))}, err
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data))[:16] }

func (p place) gameSubject(part string) string { return p.subject(p.tag + "." + part) }

// A request asks for the hub's state, and for whatever its other fields hold.
type request struct {
	Version int
	// Known is the number of the hub's finds that the client has had since the
	// hub started, which Epoch identifies.
	Epoch   uint64
	Known   int
	Take    *take          `json:",omitempty"`
	Put     *hopper.Report `json:",omitempty"`
	Samples []sample       `json:",omitempty"`
}

type take struct {
	Fitness int
	Seed    uint64
}

type sample struct {
	hopper.Question
	Outcome hopper.Outcome
}

type reply struct {
	// Refused says what is wrong with the message, so that sending it again is no use.
	Refused string `json:",omitempty"`
	Epoch   uint64
	Work    hopper.Work
	// Finds are the next few, and Known counts them in.
	Finds []hopper.Find `json:",omitempty"`
	Known int
	Entry *hopper.Entry `json:",omitempty"`
	// Weights is a digest of the stored guide, and Hungry says that samples are welcome.
	Weights string `json:",omitempty"`
	Hungry  bool
}

// A claim is a find in a message, in a client's file or in the stream.
type claim struct {
	Version int         `json:"version"`
	Find    hopper.Find `json:"find"`
}

func checkVersion(v int) error {
	if v != version {
		return fmt.Errorf("it has version %d, and this release reads version %d", v, version)
	}
	return nil
}

// maxOrigin keeps a reply within a message.
const maxOrigin = 4096

// minMessage returns room for a reply with an entry and a find of the most vertices.
func (p place) minMessage() int {
	const perNumber, rest = len("-1.2345678901234567e-100,"), 2048
	return 2 * (hopper.MaxVertices*(p.game.Dim+1)*perNumber + maxOrigin + rest)
}

func (p place) checkPoints(points [][]float64, origin string) error {
	if len(points) == 0 || len(points) > hopper.MaxVertices || len(origin) > maxOrigin ||
		slices.ContainsFunc(points, func(point []float64) bool { return len(point) != p.game.Dim }) {
		return errors.New("a polytope is malformed")
	}
	return nil
}

func (p place) check(r *request) error {
	switch {
	case r.Version != version:
		return checkVersion(r.Version)
	case r.Known < 0 || r.Take != nil && (r.Take.Fitness < 0 || r.Take.Fitness >= len(p.game.Fitness)):
		return errors.New("an index is out of range")
	case r.Put == nil:
		return nil
	}
	w, child := r.Put.Work, r.Put.Child
	counts := []int64{w.Turns, w.Evaluations, w.Hops.Tried, w.Hops.Improving}
	if slices.Min(counts) < 0 || slices.Max(counts) > math.MaxInt32 || w.Seconds < 0 || w.Seconds > math.MaxInt32 {
		return errors.New("the work of a turn is out of range")
	}
	if child == nil {
		return nil
	}
	if child.ID == 0 || child.Given || len(child.Scores) != len(p.game.Fitness) {
		return errors.New("an entry is malformed")
	}
	return p.checkPoints(child.Points, child.Origin)
}
