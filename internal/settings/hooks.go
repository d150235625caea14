package settings

// Hooks adjusts what the agents' hooks do.
type Hooks struct{}
