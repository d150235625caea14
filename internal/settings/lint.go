package settings

// Lint adjusts the rules.
type Lint struct{}

// Also lists the globs of other Markdown files to lint.
type Also []string
