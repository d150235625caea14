package analysis

import "fmt"

// Severity says how much a finding matters. Only errors fail a run.
type Severity uint8

// The severities, least first. The zero value means "not set".
const (
	Off Severity = iota + 1
	Info
	Warning
	Error
)

// String returns the name that settings and reports use.
func (s Severity) String() string {
	switch s {
	case Off:
		return "off"
	case Info:
		return "info"
	case Warning:
		return "warning"
	case Error:
		return "error"
	}
	return "unset"
}

// MarshalText implements [encoding.TextMarshaler].
func (s Severity) MarshalText() ([]byte, error) {
	return []byte(s.String()), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Severity) UnmarshalText(text []byte) error {
	for known := Off; known <= Error; known++ {
		if known.String() == string(text) {
			*s = known
			return nil
		}
	}
	return fmt.Errorf("%q is not a severity; use error, warning, info or off", text)
}
