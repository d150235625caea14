package main

import "testing"

func TestMCPWorksThroughTheQueue(t *testing.T) {
	c := startMCP(t).handshake()
	c.write("src/retry.go", "package retry\n\nconst maxAttempts = 5\n")
	c.lesson("shared/attempts", "`maxAttempts` in `src/retry.go` is three.")
	c.lesson("shared/taste", "Short reviews are welcome.")
	c.commit()

	c.want("recheck", `{}`, `(?s)## shared/attempts.*src/retry.go:1.* const maxAttempts = 5.*2 lessons to recheck`)
	c.want("save", `{"lesson":"attempts","body":"`+"`maxAttempts` in `src/retry.go`"+` bounds retries.","recheck":"confirmed"}`, `^Updated`)
	c.want("save", `{"lesson":"taste","recheck":"uncheckable"}`, `cannot be checked`)
	c.want("recheck", `{"lesson":null,"since":""}`, `^Nothing to recheck\.$`)

	c.commit()
	c.write("src/retry.go", "package retry\n\nconst maxAttempts = 9\n")
	c.want("recheck", `{"staged":true}`, `^Nothing`)
	c.want("recheck", `{"since":"HEAD"}`, `(?s)changed since it was confirmed.*1 lesson to recheck`)
	c.want("read", `{"lesson":"attempts"}`, `Warning: src/retry.go \(maxAttempts\) changed`)
}
