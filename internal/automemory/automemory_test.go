package automemory

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestProjectName(t *testing.T) {
	projects := t.TempDir()
	long := "-" + strings.Repeat("a", slugLimit-1) + "-1x2y"
	if err := os.Mkdir(filepath.Join(projects, long), 0o777); err != nil {
		t.Fatal(err)
	}
	for top, want := range map[string]string{
		"/srv/My_app.v2":               "-srv-My-app-v2",
		`C:\work`:                      "C--work",
		"/srv/café 🙂":                  "-srv-caf----",
		"/" + strings.Repeat("a", 300): long,
	} {
		if got := projectName(projects, top); got != want {
			t.Errorf("%s: got %s, want %s", top, got, want)
		}
	}
}
