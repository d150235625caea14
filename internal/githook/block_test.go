package githook

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	_ "memo/internal/seeded"
)

func TestRemovingTheBlockRestoresAnyScript(t *testing.T) {
	pieces := []string{"#!/bin/sh", "\n", "\r\n", "exit 0", "  ", "# note", `. "$(dirname "$0")/_/husky.sh"`}
	rapid.Check(t, func(t *rapid.T) {
		before := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "script"), "")
		installed := withGate("hook", []byte(before)).After
		after, err := removeBlock(installed)
		if !callsGate(installed) || err != nil || string(after) != before {
			t.Fatalf("installed %q, then restored %q, %v", installed, after, err)
		}
	})
}

func edited(t *testing.T, text string, edit func(string, *yaml.Node) ([]byte, error)) ([]byte, error) {
	path := filepath.Join(t.TempDir(), "config.yml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	change, err := editConfig(path, edit)
	return change.After, err
}

var lefthookLayouts = []string{
	"",
	"# all commented out\n",
	"pre-push:\n  commands:\n    test:\n      run: make test",
	"pre-commit:\n",
	"pre-commit: # fast ones only\n    parallel: true\n    jobs:\n      - run: make\n",
	"\ufeffpre-commit:\r\n  commands:\r\n    # style\r\n    lint:\r\n      run: make lint\r\ncolors: false\r\n",
	"---\npre-commit:\n commands:\n      lint: {run: make}\n",
}

func TestLefthookSettingsGainOnlyTheCommand(t *testing.T) {
	type settings struct {
		PreCommit struct {
			Parallel bool
			Jobs     []struct{ Run string }
			Commands map[string]struct{ Run string }
		} `yaml:"pre-commit"`
	}
	for _, before := range lefthookLayouts {
		installed, err := edited(t, before, withLefthookEntry)
		var old, got settings
		if err := errors.Join(err, yaml.Unmarshal([]byte(before), &old), yaml.Unmarshal(installed, &got)); err != nil {
			t.Fatalf("%q: %v", before, err)
		}
		if old.PreCommit.Commands == nil {
			old.PreCommit.Commands = map[string]struct{ Run string }{}
		}
		old.PreCommit.Commands["memo"] = struct{ Run string }{gateCommand}
		if !reflect.DeepEqual(got, old) {
			t.Errorf("%q became %q", before, installed)
		}
		if after, _ := removeBlock(installed); string(after) != before {
			t.Errorf("%q came back as %q", before, after)
		}
	}
}

func TestLayoutsThatCannotBeSplicedAreRefused(t *testing.T) {
	for _, text := range []string{
		"pre-commit: {parallel: true}\n",
		"base: &base\n  commands:\n    a: {run: b}\npre-commit:\n  <<: *base\n",
		"pre-commit:\n  commands:\n    memo:\n      run: something else\n",
		"a: b\n---\nc: d\n",
		"- a list\n",
		"not: [yaml\n",
	} {
		if _, err := edited(t, text, withLefthookEntry); !errors.Is(err, errLayout) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestEntriesAddedUnderTheBlocksKeysSurviveItsRemoval(t *testing.T) {
	installed, _ := edited(t, "colors: false\n", withLefthookEntry)
	const added = "    lint:\n      run: make lint\n"
	after, err := removeBlock(append(installed, added...))
	if want := "colors: false\npre-commit:\n  commands:\n" + added; err != nil || string(after) != want {
		t.Errorf("got %q, %v", after, err)
	}
}

func TestAnEditedBlockIsNotRemoved(t *testing.T) {
	installed := string(withGate("hook", nil).After)
	for _, text := range []string{strings.Replace(installed, "fi\n", "fi\nmake test\n", 1), strings.Replace(installed, endMark, "", 1)} {
		if _, err := removeBlock([]byte(text)); !errors.Is(err, errEdited) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestThePublishedHookRunsTheSameCommand(t *testing.T) {
	text, err := os.ReadFile("../../.pre-commit-hooks.yaml")
	if err != nil || !holdsGate(text) {
		t.Errorf("it does not: %v", err)
	}
}

func FuzzSettingsAreRestored(f *testing.F) {
	for _, text := range append(lefthookLayouts, "repos:\n- repo: meta\n", "repos: # ours\n  -   repo: meta") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, before string) {
		for _, edit := range []func(string, *yaml.Node) ([]byte, error){withLefthookEntry, withFrameworkEntry} {
			if installed, err := edited(t, before, edit); err == nil && !callsGate([]byte(before)) {
				if after, err := removeBlock(installed); err != nil || string(after) != before {
					t.Fatalf("%q came back as %q, %v", before, after, err)
				}
			}
		}
	})
}
