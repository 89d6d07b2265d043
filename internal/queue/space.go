package queue

import (
	"fmt"
	"regexp"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// A Space is one swarm's part of a NATS account.
type Space struct {
	JetStream jetstream.JetStream
	// Name keeps swarms apart.
	Name string
	// Replicas is the number of copies of each stream; 3 on a cluster by default.
	Replicas int
	// Patience is how long a server that is connected may keep failing at one
	// request; [DefaultPatience] by default.
	Patience time.Duration
	// Warn, if not nil, is told of faults that the swarm rides out.
	Warn func(message string)
}

var validName = regexp.MustCompile(`^[A-Za-z0-9-]{1,48}$`)

// Check refuses a name that cannot stand in a subject.
func (s Space) Check() error {
	if !validName.MatchString(s.Name) {
		return fmt.Errorf("the name %q is not 1 to 48 letters, digits and hyphens", s.Name)
	}
	return nil
}

// Subject returns the subject of a part of the swarm.
func (s Space) Subject(part string) string { return "facetwork." + s.Name + "." + part }

// Stream returns the name of a stream or bucket.
func (s Space) Stream(part string) string { return "facetwork_" + s.Name + "_" + part }

// Warnf formats a message for Warn.
func (s Space) Warnf(format string, args ...any) {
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

// MaxMessage returns the most bytes that the server takes in a message, less room for headers.
func (s Space) MaxMessage() int {
	return int(min(s.JetStream.Conn().MaxPayload(), usualPayload)) - headerRoom
}

// Require refuses a server that does not take messages of the given size.
func (s Space) Require(bytes int) error {
	if s.MaxMessage() < bytes {
		return fmt.Errorf("%w: its max_payload is %d bytes, and this job needs %d",
			ErrRefused, s.JetStream.Conn().MaxPayload(), bytes+headerRoom)
	}
	return nil
}
