package cli_test

import (
	"regexp"
	"strings"
	"testing"

	"memo/internal/cli"
)

func help(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if status := cli.Run(t.Context(), args, cli.Env{Stdout: &stdout, Stderr: &stderr, Version: "1"}); status != 0 || stderr.Len() > 0 {
		t.Fatalf("memo %s exited with %d: %s", args, status, &stderr)
	}
	return stdout.String()
}

func TestHelpFitsAScreenAndNamesEveryCommand(t *testing.T) {
	text := help(t, "--help")
	if other := help(t, "help"); other != text {
		t.Errorf("memo help differs from memo --help:\n%s", other)
	}
	if n := strings.Count(text, "\n"); n > 52 {
		t.Errorf("the help has %d lines", n)
	}
	if wide := regexp.MustCompile(`.{81,}`).FindString(text); wide != "" {
		t.Errorf("a line is over 80 columns: %s", wide)
	}
	root := cli.Commands("1")
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if !regexp.MustCompile(`(?m)^(  |(Also:|See) .*\b)` + cmd.Name() + `\b`).MatchString(text) {
			t.Errorf("the help does not name %s", cmd.Name())
		}
	}
}

func TestACommandKeepsItsOwnHelp(t *testing.T) {
	for _, name := range []string{"add", "search", "mcp"} {
		if text := help(t, name, "--help"); !strings.Contains(text, "Usage:\n  memo "+name) || !strings.Contains(text, "Examples:") {
			t.Errorf("memo %s --help prints:\n%s", name, text)
		}
	}
}
