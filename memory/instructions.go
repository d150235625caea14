package memory

// InstructionFiles returns the paths, from the top of a project, of the files that hosts load for
// every task and that everyone who works on the project shares.
func InstructionFiles() []string {
	return []string{"CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md", ".cursorrules"}
}
