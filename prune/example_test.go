package prune_test

import (
	"fmt"

	"memo/index"
	"memo/lint"
	"memo/memory"
	"memo/prune"
)

func ExampleNew() {
	root := &memory.Root{Path: "notes", Flat: true}
	folder := &memory.Folder{Root: root, Path: "notes", Agent: memory.Shared}
	lesson := memory.NewLesson(memory.NewDocument("notes/pr-7.md", "PR 7 awaits review.\n"))
	listed := memory.NewDocument("notes/MEMORY.md", "# Notes\n- [PR 7](pr-7.md) — in review\n")

	plan := prune.New(prune.Facts{
		Catalog:  memory.NewCatalog([]memory.Entry{{File: memory.File{Folder: folder, Name: "pr-7.md"}, Header: lesson.Header}}),
		Read:     func(*memory.Entry) (*memory.Lesson, error) { return lesson, nil },
		Indexes:  []prune.Index{{Agent: memory.Shared, Index: index.Parse(listed)}},
		Cap:      index.HostCap(),
		Findings: []lint.Finding{{Rule: "status-note", Path: lesson.Path, Message: "it records the state of a review"}},
	}, prune.Options{})

	for _, step := range plan.Steps {
		fmt.Printf("%s %s: %q\n", step.Action, step.Ref, step.Evidence)
	}
	fmt.Println(plan.Saves.Lines, "line saved;", len(plan.Safe().Steps), "steps are safe unattended")
	// Output:
	// archive shared/pr-7: ["it records the state of a review" "no lesson links to it"]
	// 1 line saved; 0 steps are safe unattended
}

func ExampleOrder() {
	steps, _ := prune.Order([]prune.Step{
		{Action: prune.Archive, Path: "c.md"},
		{Action: prune.Merge, Path: "b.md", Into: "c.md"},
		{Action: prune.Merge, Path: "a.md", Into: "b.md"},
	})
	for _, step := range steps {
		fmt.Println(step.Action, step.Path)
	}
	_, err := prune.Order([]prune.Step{{Action: prune.Merge, Path: "a.md", Into: "b.md"}, {Action: prune.Delete, Path: "b.md"}})
	fmt.Println(err)
	// Output:
	// merge a.md
	// merge b.md
	// archive c.md
	// a.md is merged into b.md, which is deleted; change one of the two
}
