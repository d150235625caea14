package memory

import (
	"os"
	"strings"
	"testing"
)

func TestEveryKeyIsInTheDocs(t *testing.T) {
	page, err := os.ReadFile("../docs/lessons.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range Keys() {
		if !strings.Contains(string(page), "`"+key.Name+"`") {
			t.Errorf("docs/lessons.md lacks the key %s", key.Name)
		}
	}
}
