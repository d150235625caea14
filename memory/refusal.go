package memory

import "fmt"

// A Refusal is an operation that was understood and declined. Nothing changed.
type Refusal struct{ Err error }

func (r Refusal) Error() string { return r.Err.Error() }

func (r Refusal) Unwrap() error { return r.Err }

// Refuse returns a Refusal. Its message says what to do instead.
func Refuse(format string, args ...any) error { return Refusal{fmt.Errorf(format, args...)} }
