// Package secret keeps values out of logs, panics and JSON.
package secret

import (
	"errors"
	"fmt"
	"io"
)

// ErrMarshal is returned by an attempt to serialise a secret by accident.
var ErrMarshal = errors.New("refusing to marshal a secret: export it explicitly")

// Redacted makes a type that embeds it print as "[secret]" under every verb
// and fail to marshal, where encoding/json would silently write {}.
type Redacted struct{}

// Format implements [fmt.Formatter].
func (Redacted) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "[secret]") }

// MarshalText always fails.
func (Redacted) MarshalText() ([]byte, error) { return nil, ErrMarshal }

// A Box returns its content. Package fmt ignores the methods of unexported
// fields and prints what they hold, but it cannot see into a function.
type Box[T any] func() T

// Hide puts v in a Box.
func Hide[T any](v T) Box[T] { return func() T { return v } }
