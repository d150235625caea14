package settings

import (
	"cmp"
	"fmt"
	"time"

	"go.yaml.in/yaml/v3"
)

// Guard adjusts the checks on proposals and tasks. It holds no command, since the
// file arrives by git pull.
type Guard struct {
	WarnAt      Risk       `yaml:"warn-at"`       // the risk from which check warns; 0.4
	BlockAt     Risk       `yaml:"block-at"`      // the risk from which check blocks; 0.75
	DriftBlocks bool       `yaml:"drift-blocks"`  // high drift blocks, where by default it warns
	LoopWarnAt  uint       `yaml:"loop-warn-at"`  // failures alike that warn; 2
	LoopBlockAt uint       `yaml:"loop-block-at"` // failures alike that block; 4
	MaxCycles   uint       `yaml:"max-cycles"`    // handoffs, idle ones twice, at which resume stops; 25
	TimeLimit   TimeLimit  `yaml:"time-limit"`    // for each command of verify; 10m
	Vocabulary  Vocabulary `yaml:"vocabulary"`    // the project's own areas and synonyms
}

// WithDefaults returns the settings with those that are unset filled in.
func (g Guard) WithDefaults() Guard {
	// These part the guard's grades of likeness: all of an idea blocks, and much of it warns.
	g.WarnAt, g.BlockAt = cmp.Or(g.WarnAt, 0.4), cmp.Or(g.BlockAt, 0.75)
	g.LoopWarnAt, g.LoopBlockAt = cmp.Or(g.LoopWarnAt, 2), cmp.Or(g.LoopBlockAt, 4)
	g.MaxCycles = cmp.Or(g.MaxCycles, 25)
	g.TimeLimit = cmp.Or(g.TimeLimit, TimeLimit(10*time.Minute))
	return g
}

// A Risk is a threshold above 0. No risk is over 1, so a larger one is never reached.
type Risk float64

// UnmarshalYAML refuses a threshold that everything would reach, and a percentage.
func (r *Risk) UnmarshalYAML(node *yaml.Node) error {
	if err := node.Decode((*float64)(r)); err != nil || !(*r > 0 && *r <= 2) {
		return fmt.Errorf("line %d: %q is no risk: give a number above 0 and up to 1, or 2 for never", node.Line, node.Value)
	}
	return nil
}

// A TimeLimit is how long one command may run.
type TimeLimit time.Duration

// UnmarshalYAML reads a time with its unit.
func (t *TimeLimit) UnmarshalYAML(node *yaml.Node) error {
	limit, err := time.ParseDuration(node.Value)
	if *t = TimeLimit(limit); err != nil || limit <= 0 {
		return fmt.Errorf("line %d: %q is no time limit: write it as 90s or 10m", node.Line, node.Value)
	}
	return nil
}

// Vocabulary is a project's own words.
type Vocabulary struct {
	// Areas lists terms by area. A name that is not built in makes a new feature area.
	Areas map[string][]string `yaml:"areas"`
	// Synonyms lists groups that mean the same. One that shares a member with a
	// built-in group joins it.
	Synonyms [][]string `yaml:"synonyms"`
}
