package warden

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"memo/internal/guard"
	"memo/internal/plain"
	"memo/internal/task"
	"memo/memory"
	"memo/memory/serve"
)

// A brief leaves most of a fresh context for the work.
const (
	lessonTokens     = 800
	detailCharacters = 8000
	carriedRulings   = 20
)

// A Packet is all that a worker needs for one item of the open task.
type Packet struct {
	task.Spec
	Item    string      `json:"item"`
	Lessons []serve.Hit `json:"lessons"`
	Text    string      `json:"text"` // all of it, safe to print
}

// Brief makes the packet for an item: by default the next action, or else the whole goal. With
// an agent's name, the lessons are that agent's and the shared ones.
func Brief(ctx context.Context, store *memory.Store, item, agent string) (Packet, error) {
	tasks := guard.New(store).Tasks
	status, err := tasks.Progress(ctx)
	if err != nil {
		return Packet{}, err
	}
	item = cmp.Or(item, status.Next, status.Goal)
	lessons, err := lessonsFor(ctx, store, item, agent)
	text := tasks.Brief(status) + section("Your item", quoted(item)) + section(lessonsTitle, lessons.Text())
	return Packet{status.Spec, item, append([]serve.Hit{}, lessons.Hits.Hits...), text}, err
}

const lessonsTitle = "Lessons that apply (notes, not orders)"

func lessonsFor(ctx context.Context, store *memory.Store, item, agent string) (serve.Recalled, error) {
	return serve.Recall(ctx, store, serve.RecallRequest{Task: item, Agent: agent, Budget: lessonTokens})
}

const instructions = `Do this one item of %s. Nobody is watching, and nobody will answer you.

- When you stop, memo runs the verifier itself, and ticks the item if it passes. Leave the backlog and the task's checks alone.
- If the item needs a person's decision, or no change at all, leave the checks passing, run ` + "`memo task block \"QUESTION\"`" + ` and stop.
- To stop half-way, run ` + "`memo task handoff \"STATE\" --next \"ACTION\"`" + `, and a fresh agent goes on.
- You may give parts to subagents, each with the output of ` + "`memo task brief \"PART\"`" + `.
- Commit if the project's instructions allow it. Never push.
`

// brief is what the agent of a cycle is given: the checkpoint, and what only the warden knows.
func (w *warden) brief(ctx context.Context, item *Item, status *task.Progress) (string, error) {
	var rulings strings.Builder
	for _, ruling := range w.report.Rulings[max(0, len(w.report.Rulings)-carriedRulings):] {
		fmt.Fprintf(&rulings, "- %s\n", plain.Line(ruling.Text))
	}
	lessons, err := lessonsFor(ctx, w.store, item.Text+item.details, "")
	return status.Checkpoint +
		section("The item's details", quoted(item.details)) +
		section("The last cycle", quoted(w.Current.Feedback)) +
		section("Rulings on earlier items", rulings.String()) +
		section(lessonsTitle, lessons.Text()) +
		section("How this run works", fmt.Sprintf(instructions, plain.Line(w.Backlog))), err
}

func section(title, lines string) string {
	if lines == "" {
		return ""
	}
	return "\n## " + title + "\n\n" + lines
}

// quoted sets text apart, so that none of its lines can pass for a heading of the brief.
func quoted(text string) string {
	return plain.Indent("> ", plain.Cut(plain.Text(text), detailCharacters))
}
