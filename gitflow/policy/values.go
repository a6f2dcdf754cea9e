package policy

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Requirement says whose changes need a ticket.
type Requirement struct{ agentsOnly, off bool }

// Binds reports whether a change needs a ticket.
func (r Requirement) Binds(byAgent bool) bool { return !r.off && (byAgent || !r.agentsOnly) }

// UnmarshalText takes true, false or "agents".
func (r *Requirement) UnmarshalText(text []byte) error {
	switch value := strings.ToLower(string(text)); value {
	case "true", "false", "agents":
		*r = Requirement{agentsOnly: value == "agents", off: value == "false"}
		return nil
	}
	return errors.New(`require_ticket must be true, false or "agents"`)
}

// MarshalJSON gives the value as the policy file spells it.
func (r Requirement) MarshalJSON() ([]byte, error) {
	if r.agentsOnly {
		return []byte(`"agents"`), nil
	}
	return fmt.Append(nil, !r.off), nil
}

// Duration is a time limit, written like "90s" or "5m".
type Duration struct{ time.Duration }

// UnmarshalText takes what time.ParseDuration does.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(string(text)); err != nil || d.Duration <= 0 {
		return fmt.Errorf(`%q is no time limit; write one like "90s" or "5m"`, text)
	}
	return nil
}

// MarshalText is the inverse of UnmarshalText.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }
