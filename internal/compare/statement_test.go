package compare

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"memo/memory"
)

func parse(texts ...string) [][]Statement {
	var docs [][]Statement
	for _, text := range texts {
		docs = append(docs, Statements(memory.NewDocument("a.md", text)))
	}
	return docs
}

func packed(docs ...[]Statement) (all []Packed) {
	for _, statements := range docs {
		all = append(all, Pack(statements))
	}
	return all
}

func TestOnlyBodiesWithACommonSubjectAreUnpacked(t *testing.T) {
	var sizes []int
	for _, statements := range unpackShared(packed(parse(
		"The worker retries large uploads.",
		"The worker never retries large uploads.",
		"---\ndescription: Deploys need a signed tag\n---\nThe linter checks every comment. The linter checks every comment.",
		"Deploys never need a signed tag.",
	)...)) {
		sizes = append(sizes, len(statements))
	}
	if want := []int{1, 1, 1, 1}; !slices.Equal(sizes, want) {
		t.Errorf("unpacked %v statements, want %v", sizes, want)
	}
}

func TestContradictions(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want Clash
	}{
		{"The export timeout is 30 seconds.", "The timeout for exports is 60s.", Figure},
		{"Builds need Node v18.", "The build needs Node 20.", Figure},
		{"Upload batches hold at most 10,000 rows.", "Each upload batch holds at most 500 rows.", Figure},
		{"Always squash release branches.", "Never squash a release branch.", Negation},
		{"**How to apply:** when in doubt, restart the export worker.", "When in doubt, do not restart the export worker.", Negation},
		{"The export queue has backpressure.", "The export queue has no backpressure.", Negation},
		{"Retries are enabled for the export worker.", "Retries are disabled for the export worker.", Negation},
		{"Install with pnpm, not npm.", "Install with npm instead of pnpm.", Swap},
		{"---\ndescription: Use pnpm\n---\n", "---\ndescription: Do not use pnpm\n---\n", Negation},
		{"Always use pnpm to install packages, never npm.", "Always use npm to install packages, never pnpm.", Swap},
		{"Write the audio plugins in C++.", "Write the audio plugins in C#.", Name},

		{"Style faults are caught by the linter.", "Style faults are caught by the linter, not by you.", 0},
		{"A retry does not resend the signal.", "A retried stop does not resend the signal.", 0},
		{"An old log is evidence about an old build.", "An old log is evidence about an old build, not about now.", 0},
		{"The console is on UART1.", "The console is on UART2.", 0},
		{"Never write the audio plugins in C++.", "Never write the audio plugins in C#.", 0},
		{"The export job timeout is 60s.", "The export job timeout is 1 minute.", 0},
		{"Upload batches hold 10,000 rows.", "Upload batches hold 10k rows.", 0},
		{"Builds need Go 1.22.", "Builds need Go 1.22.3.", 0},
		{"The export job timeout is 30s.", "The import job timeout is 60s.", 0},
		{"The export job timeout is 30s.", "The staging export job timeout is 60s.", 0},
		{"Builds use Node 20.", "Builds do not use Node 18.", 0},
		{"Do not squash release branches.", "Avoid squashing release branches.", 0},
		{"Do not disable export retries.", "Enable export retries.", 0},
		{"Step 2 restarts the export worker.", "Step 3 restarts the export worker.", 0},
		{"The nightly export took 40 minutes.", "The nightly export took 55 minutes.", 0},
		{"The parser bug is in `scan.go:40`.", "The parser bug is in `scan.go:95`.", 0},
		{"Always squash release branches.", "Should we not squash release branches?", 0},
		{"Always squash release branches.", "> Never squash release branches.\n\n    never squash release branches", 0},
		{"The worker pool has 2 threads.\n\nThe worker pool has 8 threads.", "The worker pool has 8 threads.", 0},
		{"The export suite has 40 tests.", "The export suite has 52 tests.", 0},
		{"This is a schema change release.", "This is not a schema change release.", 0},
		{"## Mistakes\n\n- Squashing release branches", "Never squash release branches.", 0},
		{"Exports fail when the queue is empty.", "Exports fail when the queue is not empty.", 0},
	} {
		var got Clash
		for _, found := range Contradictions(packed(parse(c.a, c.b)...), 2) {
			got = found.Clash
		}
		if got != c.want {
			t.Errorf("%q against %q: clash %d, want %d", c.a, c.b, got, c.want)
		}
	}
}

func TestAFormThatEachDocumentFillsInIsNoContradiction(t *testing.T) {
	var texts []string
	for n := range 5 {
		texts = append(texts, fmt.Sprintf("This service listens on port %d.", 8000+n))
	}
	if found := Contradictions(packed(parse(texts...)...), len(texts)); found != nil {
		t.Errorf("found %d", len(found))
	}
}

func TestSays(t *testing.T) {
	source := NewOriginal(memory.NewDocument("a.md", "- Run the database migrations before starting the server.\n- Keep 3 replicas of the queue broker."))
	for text, want := range map[string]bool{
		"Always run migrations before the server starts.":                 true,
		"Never run database migrations before starting the server.":       false,
		"The database server leaks handles when migrations are reverted.": false,
		"Start the server before running the database migrations.":        false,
		"Run the database migrations during starting the server.":         false,
		"Run the database migrations nie before starting the server.":     false,
		"Keep 3 queue broker replicas.":                                   true,
		"Keep 5 queue broker replicas.":                                   false,
	} {
		if got := source.Says(parse(text)[0]) != nil; got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func FuzzStatements(f *testing.F) {
	f.Add("---\ndescription: Wait 1,000 ms, not 5 s\n---\n- Use `a. b` v1.2 — never\n  two。")
	f.Fuzz(func(t *testing.T, text string) {
		whole, half := WordingOf(lesson("", text)), WordingOf(lesson("", text[len(text)/2:]))
		if whole.Variant(half); !whole.Repeats(whole) {
			t.Fatal("it does not repeat itself")
		}
		statements := Statements(memory.NewDocument("a.md", text))
		for _, s := range statements {
			if strings.Trim(s.In(text), " ") == "" {
				t.Fatalf("empty statement %v", s.Span)
			}
		}
		Contradictions(packed(statements, statements), 2)
	})
}
