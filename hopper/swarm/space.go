package swarm

import (
	"cmp"
	"fmt"
	"regexp"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/facetwork/facetwork/hopper"
)

// Options adjust either side of a swarm. Nil and the zero value mean the defaults.
type Options struct {
	// Name keeps swarms on one server apart; "default" by default. Different
	// games are kept apart anyway.
	Name string
	// Replicas is the number of copies of each stream; 3 on a cluster by default.
	Replicas int
	// Patience is how long a server that is connected may keep failing at one
	// request; [DefaultPatience] by default.
	Patience time.Duration
	// Guide, if not nil, is the hub's guide that learns, or a client's copy of it.
	Guide hopper.Learner
	// Warn, if not nil, is told of outages and of messages that were refused.
	Warn func(msg string)
}

var validName = regexp.MustCompile(`^[A-Za-z0-9-]{1,48}$`)

// CheckName refuses an [Options.Name] that cannot stand in a NATS subject.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("the name %q is not 1 to 48 letters, digits and hyphens", name)
	}
	return nil
}

// A space is one swarm's part of a NATS account.
type space struct {
	JetStream jetstream.JetStream
	Options
}

func newSpace(js jetstream.JetStream, opts *Options) (space, error) {
	s := space{js, *cmp.Or(opts, new(Options))}
	s.Name = cmp.Or(s.Name, "default")
	return s, CheckName(s.Name)
}

func (s space) subject(part string) string    { return "facetwork." + s.Name + "." + part }
func (s space) streamName(part string) string { return "facetwork_" + s.Name + "_" + part }

func (s space) warnf(format string, args ...any) {
	if s.Warn != nil {
		s.Warn(fmt.Sprintf(format, args...))
	}
}

const (
	// usualPayload is the default max_payload of NATS, which we never pass.
	usualPayload = 1 << 20
	// headerRoom is what headers may take of a payload.
	headerRoom = 1 << 12
)

// maxMessage returns the most bytes that the server takes in a message, less room for headers.
func (s space) maxMessage() int {
	return int(min(s.JetStream.Conn().MaxPayload(), usualPayload)) - headerRoom
}

// require refuses a server that does not take messages of the given size.
func (s space) require(bytes int) error {
	if s.maxMessage() < bytes {
		return fmt.Errorf("%w: its max_payload is %d bytes, and this job needs %d",
			ErrRefused, s.JetStream.Conn().MaxPayload(), bytes+headerRoom)
	}
	return nil
}
