package settings

// Guard adjusts the checks on proposals and tasks.
type Guard struct{}
