package index_test

import (
	"fmt"
	"testing"

	"memo/index"
	"memo/memory"
)

func TestConflictMarkersAreNoNotes(t *testing.T) {
	notes := index.Parse(memory.NewDocument("MEMORY.md",
		"<<<<<<< HEAD\n- [A](a.md) — one\n=======\n- [B](b.md) — two\n\nStaging is slow.\n>>>>>>> topic\n")).Notes()
	if len(notes) != 1 || notes[0].Text != "Staging is slow." || notes[0].Line != 6 {
		t.Errorf("got %+v, want only the note on line 6", notes)
	}
}

func ExampleIndex_Notes() {
	x := index.Parse(memory.NewDocument("MEMORY.md", `# Reviewer

- [Retry](retry.md) — needs jitter
Staging is wiped on Mondays.

## Builds

- The linker needs 4 GB.
- So does the bundler.

<!-- not for the agent -->

Releases are signed.
`))
	for _, note := range x.Notes() {
		fmt.Printf("%d %s: %q\n", note.Line, note.Heading, note.Text)
	}
	// Output:
	// 4 Reviewer: "Staging is wiped on Mondays."
	// 8 Builds: "The linker needs 4 GB.\n- So does the bundler."
	// 13 Builds: "Releases are signed."
}
