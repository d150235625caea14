package settings

// Hooks adjusts what the agents' hooks do.
type Hooks struct {
	// StopGate sends an agent back, once, when it ends its turn with a task open
	// that memo task verify has not passed.
	StopGate bool `yaml:"stop-gate"`
}
