package install

import (
	"errors"
	"os"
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
		installed := withGate([]byte(before))
		after, err := withoutGate(string(installed))
		if !callsGate(installed) || err != nil || after != before {
			t.Fatalf("installed %q, then restored %q, %v", installed, after, err)
		}
	})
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
		installed, err := editYAML([]byte(before), withLefthookEntry)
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
		if after, _ := withoutGate(string(installed)); after != before {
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
		if _, err := editYAML([]byte(text), withLefthookEntry); !errors.Is(err, errLayout) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestEntriesAddedUnderTheBlocksKeysSurviveItsRemoval(t *testing.T) {
	installed, _ := editYAML([]byte("colors: false\n"), withLefthookEntry)
	const added = "    lint:\n      run: make lint\n"
	after, err := withoutGate(string(installed) + added)
	if want := "colors: false\npre-commit:\n  commands:\n" + added; err != nil || after != want {
		t.Errorf("got %q, %v", after, err)
	}
}

func TestAnEditedBlockIsNotRemoved(t *testing.T) {
	installed := string(withGate(nil))
	for _, text := range []string{strings.Replace(installed, "fi\n", "fi\nmake test\n", 1), strings.Replace(installed, gateMarkers.end, "", 1)} {
		if _, err := withoutGate(text); !errors.Is(err, errEdited) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestThePublishedHookDiffersOnlyInBeingBuilt(t *testing.T) {
	type hook struct {
		ID, Entry, Files string
		AlwaysRun        bool `yaml:"always_run"`
		Stages           []string
		Minimum          string `yaml:"minimum_pre_commit_version"`
	}
	var published []hook
	var installed []struct{ Hooks []hook }
	text, err := os.ReadFile("../../.pre-commit-hooks.yaml")
	if err := errors.Join(err, yaml.Unmarshal(text, &published), yaml.Unmarshal([]byte(frameworkEntry), &installed)); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(published, installed[0].Hooks) {
		t.Errorf("published %+v\ninstalled %+v", published, installed[0].Hooks)
	}
}

func TestAStageIsNamedOnlyWhereTheDefaultsLeaveCommitsOut(t *testing.T) {
	for defaults, want := range map[string]string{
		"": "", "default_stages: [commit, push]": "", "default_stages: [pre-commit]": "",
		"default_stages: [push]": "[commit]", "default_stages: [manual]": "[commit]", "default_stages: [pre-push]": "[pre-commit]",
	} {
		installed, err := editYAML([]byte("repos:\n- repo: meta\n"+defaults), withFrameworkEntry)
		_, rest, _ := strings.Cut(string(installed), " stages: ")
		if got, _, _ := strings.Cut(rest, "\n"); err != nil || got != want {
			t.Errorf("%q: got %q, %v", defaults, got, err)
		}
	}
}

func FuzzSettingsAreRestored(f *testing.F) {
	for _, text := range append(lefthookLayouts, "repos:\n- repo: meta\n", "repos: # ours\n  -   repo: meta") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, before string) {
		for _, edit := range []yamlEdit{withLefthookEntry, withFrameworkEntry} {
			if installed, err := editYAML([]byte(before), edit); err == nil && !callsGate([]byte(before)) {
				if after, err := withoutGate(string(installed)); err != nil || after != before {
					t.Fatalf("%q came back as %q, %v", before, after, err)
				}
			}
		}
	})
}
