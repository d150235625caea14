package git

import (
	"reflect"
	"testing"
)

const samplePatch = `diff --git a b.txt a b.txt
--- a b.txt
+++ a b.txt
@@ -2 +2,2 @@ context +9
-old
+++ looks like a header
+diff --git x x
\ No newline at end of file
diff --git "tab\there" "tab\there"
index 1a..2b 100644
Binary files differ
diff --git before.go far/after.go
rename from before.go
rename to far/after.go
@@ -0,0 +7 @@
+new
`

func TestParsePatch(t *testing.T) {
	want := []FileDiff{
		{Path: "a b.txt", Added: []Line{{2, "++ looks like a header"}, {3, "diff --git x x"}}, Removed: []string{"old"}},
		{Path: "tab\there", hidden: []string{"1a", "2b"}},
		{Path: "far/after.go", From: "before.go", Added: []Line{{7, "new"}}},
	}
	if got := parsePatch(samplePatch); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func FuzzParsePatch(f *testing.F) {
	f.Add(samplePatch)
	f.Fuzz(func(t *testing.T, patch string) {
		for _, change := range parsePatch(patch) {
			if len(change.Added) > 0 && change.Added[0].Number < 1 {
				t.Fatalf("line %d", change.Added[0].Number)
			}
		}
	})
}
