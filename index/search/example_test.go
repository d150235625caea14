package search_test

import (
	"context"
	"fmt"
	"log"

	"memo/index/search"
	"memo/memory"
)

func ExampleFind() {
	ctx := context.Background()
	store, err := memory.Open(ctx, ".", memory.Options{Only: "../../testdata/store", NoCache: true})
	if err != nil {
		log.Fatal(err)
	}
	result, err := search.Find(ctx, store, store.Scan(), search.Query{Text: "retrying jiter", Limit: 3})
	if err != nil {
		log.Fatal(err)
	}
	for _, hit := range result.Hits {
		fmt.Println(hit.File.Ref(), hit.Match)
	}
	// Output: reviewer/retry-needs-jitter fuzzy
}

func ExampleRecall() {
	ctx := context.Background()
	store, err := memory.Open(ctx, ".", memory.Options{Only: "../../testdata/store", NoCache: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, cue := range []search.Cue{
		{Task: "Slow the producers down when consumers fall behind"},
		{Task: "Add a queue of songs to the music player"},
		{Files: []string{"export/csv.go"}},
	} {
		result, err := search.Recall(ctx, store, store.Scan(), cue)
		if err != nil {
			log.Fatal(err)
		}
		var refs []string
		for _, hit := range result.Hits {
			refs = append(refs, hit.File.Ref())
		}
		fmt.Println(refs)
	}
	// Output:
	// [reviewer/queue-has-no-backpressure]
	// []
	// [reviewer/retry-needs-jitter]
}
