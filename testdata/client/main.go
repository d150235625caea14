// Client is an outside program that uses memo as a library. It does what its arguments say, as
// the command of that name would, and prints the result as JSON.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"memo/lint"
	"memo/lint/analysis"
	"memo/memory"
	"memo/memory/serve"
	"memo/memory/workspace"
	"memo/prune"
)

var todo = &lint.Rule{
	Name: "client/todo", Severity: lint.Warning, On: analysis.Lessons, Summary: "A lesson is unfinished",
	Check: func(page *analysis.Page) {
		if at := strings.Index(page.Doc.Text, "TODO"); at >= 0 {
			page.Report(lint.Finding{Start: at, End: at + len("TODO"), Message: "finish this lesson"})
		}
	},
}

func main() {
	ctx := context.Background()
	w, err := workspace.Open(ctx, ".", memory.Options{})
	if err != nil {
		log.Fatal(err)
	}
	switch text := strings.Join(os.Args[2:], " "); os.Args[1] {
	case "add":
		show(w.Add(ctx, workspace.AddRequest{Fields: workspace.Fields{Description: &text}}))
	case "search":
		show(w.Search(ctx, serve.SearchRequest{Query: text}))
	case "recall":
		show(w.Recall(ctx, serve.RecallRequest{Task: text}))
	case "lint":
		show(w.Lint(ctx, lint.Options{}))
	case "lint-todo":
		show(w.Lint(ctx, lint.Options{Extra: []*lint.Rule{todo}}))
	case "prune":
		show(w.Plan(ctx, prune.Request{}))
	case "prune-apply":
		plan, err := w.Plan(ctx, prune.Request{})
		if err != nil {
			log.Fatal(err)
		}
		show(w.Prune(ctx, prune.Selection{Steps: plan.Safe().Steps, Digests: plan.Digests}))
	case "undo":
		show(w.Undo(ctx, ""))
	}
}

func show[T any](result T, err error) {
	if err != nil {
		log.Fatal(err)
	}
	encoded, err := json.Marshal(result)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", encoded)
}
