package index_test

import (
	"fmt"

	"memo/index"
	"memo/memory"
)

func ExampleIndex_Insert() {
	x := index.Parse(memory.NewDocument("reviewer/MEMORY.md", "# Reviewer\n\n- [Time zones](zones.md) — store UTC\n"))
	header := memory.Header{Name: "retry-needs-jitter", Description: "Fixed delays stampede the queue"}
	text := memory.Apply(x.Text, x.Insert(x.AdditionFor("reviewer/retry-needs-jitter.md", header))...)
	fmt.Print(text)
	fmt.Printf("%+v\n", index.Measure(text))
	// Output:
	// # Reviewer
	//
	// - [Retry needs jitter](retry-needs-jitter.md) — Fixed delays stampede the queue
	// - [Time zones](zones.md) — store UTC
	// {Lines:4 Units:128}
}
