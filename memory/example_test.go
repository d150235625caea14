package memory_test

import (
	"context"
	"fmt"
	"log"

	"memo/memory"
)

func ExampleOpen() {
	store, err := memory.Open(context.Background(), ".", memory.Options{Only: "../testdata/store", NoCache: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, lesson := range store.Catalog(store.Scan().Active()).Entries {
		fmt.Println(lesson.File.Ref(), "is a", lesson.Type)
	}
	// Output:
	// reviewer/queue-has-no-backpressure is a decision
	// reviewer/retry-needs-jitter is a gotcha
}

func ExampleDocument_Set() {
	doc := memory.NewDocument("retry.md", "---\ndescription: Not valid YAML: see #52\n---\nAdd jitter.\n")
	doc = doc.With(doc.Set("verified", "2027-01-02"))
	fmt.Print(doc.Text)
	fmt.Println(memory.NewLesson(doc).Description)
	// Output:
	// ---
	// description: Not valid YAML: see #52
	// verified: 2027-01-02
	// ---
	// Add jitter.
	// Not valid YAML: see #52
}
