package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"
)

var update = flag.Bool("update", false, "rewrite the expected files in scripts")

// TestMain puts this program on the PATH as memo, for scripts and other tests alike.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"memo": main})
}

// isolated returns the variables that keep git and memo away from the settings of
// whoever runs the tests, with home as their home folder.
func isolated(home string) []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(filepath.Dir(home)),
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid",
		"GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_0=init.defaultBranch", "GIT_CONFIG_VALUE_0=main",
		"GIT_CONFIG_KEY_1=maintenance.auto", "GIT_CONFIG_VALUE_1=false",
	}
}

// TestScripts runs testdata/script. Besides testscript's own commands, a script has:
//
//	repo                   make the current folder a repository, and commit its files
//	commit MESSAGE [DAYS]  commit every change, dated that many days ago
//	exits N COMMAND...     run a program, which must exit with status N
//	saveas FORM FILE...    save files again as crlf, bom or utf16
//	$TODAY                 today's date
//	$FIXTURES              the project's testdata folder
func TestScripts(t *testing.T) {
	fixtures, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, isolated(env.T().(testing.TB).TempDir())...)
			env.Setenv("FIXTURES", fixtures)
			env.Setenv("TZ", "UTC")
			env.Setenv("TODAY", time.Now().UTC().Format(time.DateOnly))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"repo": makeRepo, "commit": commitAll, "exits": expectStatus, "saveas": saveAs,
		},
	})
}

func makeRepo(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("git", "init", "-q"))
	ts.Check(os.MkdirAll(ts.MkAbs(".git/info"), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(".git/info/exclude"), []byte("/.tmp/\n"), 0o666)) // testscript's own
	commitAll(ts, false, []string{"Start"})
}

func commitAll(ts *testscript.TestScript, _ bool, args []string) {
	when := time.Now()
	if len(args) > 1 {
		days, err := strconv.Atoi(args[1])
		ts.Check(err)
		when = when.AddDate(0, 0, -days)
	}
	ts.Check(ts.Exec("git", "add", "-A"))
	date := when.Format(time.RFC3339)
	ts.Check(ts.Exec("env", "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date, "git", "commit", "-q", "--allow-empty", "-m", args[0]))
}

func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func saveAs(ts *testscript.TestScript, _ bool, args []string) {
	for _, file := range args[1:] {
		text := ts.ReadFile(file)
		switch args[0] {
		case "crlf":
			text = strings.ReplaceAll(text, "\n", "\r\n")
		case "bom":
			text = "\ufeff" + text
		case "utf16":
			var err error
			text, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			ts.Check(err)
		default:
			ts.Fatalf("unknown form %q", args[0])
		}
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o666))
	}
}
