// Package fault defines the errors that users read: each has a stable code,
// says what went wrong and, where there is one, names the way on.
package fault

import (
	"errors"
	"fmt"
)

// Error is a failure with a cause that the user can act on.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	// Refused tells a rule or check that said no from bad usage or a breakdown.
	Refused bool `json:"-"`
}

// New reports bad input or a breakdown.
func New(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Usage reports a request that makes no sense as it was put.
func Usage(format string, args ...any) *Error {
	return New("usage", format, args...)
}

// Refuse reports that the named rule or gate stopped a well-formed request.
func Refuse(rule, format string, args ...any) *Error {
	e := New(rule, format, args...)
	e.Refused = true
	return e
}

// Try sets the next step, usually a command.
func (e *Error) Try(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// In returns a copy of the error whose message says where it arose.
func (e *Error) In(place string) *Error {
	placed := *e
	placed.Message = place + ": " + e.Message
	return &placed
}

func (e *Error) Error() string { return e.Message }

// From finds the Error in err's chain, or describes err as one.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return New("error", "%v", err)
}

// Is reports whether err carries the given code.
func Is(err error, code string) bool {
	return err != nil && From(err).Code == code
}
