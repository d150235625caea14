package git

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

type files = map[string]string

// match runs the matcher on files whose contents are their own blob names.
func match(removed, added, kept files) map[string]string {
	list := func(sets ...files) (entries []TrackedFile) {
		for _, set := range sets {
			for path, text := range set {
				entries = append(entries, TrackedFile{path, text, Regular})
			}
		}
		slices.SortFunc(entries, func(a, b TrackedFile) int { return strings.Compare(a.Path, b.Path) })
		return entries
	}
	return RenameMatcher{
		Removed: list(removed), Added: list(added),
		Before: func() []TrackedFile { return list(removed, kept) },
		Read: func(files []TrackedFile, each func(int, []byte)) {
			for i, file := range files {
				each(i, []byte(file.Blob))
			}
		},
	}.Match()
}

// numbered returns n different lines of one format.
func numbered(format string, n int) (text string) {
	for i := range n {
		text += fmt.Sprintf(format+"\n", i)
	}
	return text
}

func TestBoilerplateIsNoEvidenceOfARename(t *testing.T) {
	notice := numbered("Redistribution is permitted under clause %d of the terms", 12)
	retry, colours := numbered("wait(attempt%d)", 4), numbered("paint(shade%d)", 4)
	for name, boilerplate := range map[string]string{
		"line comments":  numbered("// Property of Example Ltd, clause %d, all rights reserved", 12),
		"hash comments":  "#!/bin/sh\n" + numbered("# Property of Example Ltd, clause %d", 12),
		"SQL comments":   numbered("-- Property of Example Ltd, clause %d", 12),
		"block comment":  "\ufeff/*\r\n" + notice + "*/\r\n",
		"markup comment": "<?xml version=\"1.0\"?>\n<!--\n" + notice + "-->\n",
		"docstring":      "\"\"\"\n" + notice + "\"\"\"\n",
		"imports":        numbered("import com.example.framework.Part%d;", 12),
		"import block":   "package p\nimport (\n" + numbered("\t\"example.com/framework/part%d\"", 12) + ")\n",
	} {
		for _, format := range []string{"%[1]s%[2]s", "%[2]s%[1]s"} {
			if strings.HasPrefix(boilerplate, "\ufeff") && format != "%[1]s%[2]s" {
				continue
			}
			old := files{"src/retry.x": fmt.Sprintf(format, boilerplate, retry)}
			if got := match(old, files{"colours.x": fmt.Sprintf(format, boilerplate, colours)}, nil); len(got) > 0 {
				t.Errorf("%s: unrelated files are paired: %v", name, got)
			}
			if got := match(old, files{"backoff.x": retry + "giveUp()\n"}, nil); got["src/retry.x"] != "backoff.x" {
				t.Errorf("%s: a file that lost its boilerplate is not followed: %v", name, got)
			}
		}
	}
}

func TestMatch(t *testing.T) {
	const licence = "# Copyright Example Ltd\n"
	scaffold, a, b := numbered("register(step%d, defaults)", 20), numbered("alpha(%d)", 6), numbered("beta(%d)", 6)
	lesson := func(name, body string) string {
		return "---\nname: " + name + "\ntype: gotcha\ndate: 2026-11-03\n---\n\n" + body + "\n"
	}
	for name, test := range map[string]struct{ removed, added, kept, want files }{
		"unchanged":        {removed: files{"a": a}, added: files{"b": a}, want: files{"a": "b"}},
		"other line ends":  {removed: files{"a": a}, added: files{"b": strings.ReplaceAll(a, "\n", "\r\n")}, want: files{"a": "b"}},
		"mostly rewritten": {removed: files{"a": a}, added: files{"b": a + b + b + scaffold}},
		"only comments":    {removed: files{"a.conf": "# port = 1\n"}, added: files{"b.conf": "# port = 1\n"}, want: files{"a.conf": "b.conf"}},
		"only a licence":   {removed: files{"a/__init__.py": licence}, added: files{"b/__init__.py": licence}},
		"empty":            {removed: files{"a/.keep": ""}, added: files{"b/.keep": ""}},
		"with its folder": {
			removed: files{"a/__init__.py": licence, "a/x.py": a}, added: files{"b/__init__.py": licence, "c/__init__.py": licence, "b/x.py": a + "more()\n"},
			want: files{"a/__init__.py": "b/__init__.py", "a/x.py": "b/x.py"},
		},
		"copies by their paths": {
			removed: files{"s/1/i": a, "s/2/i": a}, added: files{"l/2/i": a, "l/1/i": a}, want: files{"s/1/i": "l/1/i", "s/2/i": "l/2/i"},
		},
		"two successors":        {removed: files{"a": a}, added: files{"b": a + "b()\n", "c": a + "c()\n"}},
		"one keeps the name":    {removed: files{"a": a}, added: files{"d/a": a + "b()\n", "c": a + "c()\n"}, want: files{"a": "d/a"}},
		"a template that stays": {removed: files{"a.x": scaffold + a}, added: files{"b.x": scaffold + b}, kept: files{"c.x": scaffold + "c()\n"}},
		"a template that goes":  {removed: files{"a": scaffold + a, "b": scaffold + b}, added: files{"c": scaffold + "c()\n", "d": scaffold + "delta()\n"}},
		"lessons": {
			removed: files{"old.md": lesson("old", "# Retry"), "gone.md": lesson("gone", "Gone.")},
			added:   files{"new.md": lesson("a-much-longer-name", "# Retry"), "other.md": lesson("other", "Other.")},
			want:    files{"old.md": "new.md"},
		},
	} {
		if got := match(test.removed, test.added, test.kept); !maps.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

// Comparing each file with each would allocate sixteen times as much for four times the files.
func TestMatchGrowsLinearly(t *testing.T) {
	allocations := func(n int) float64 {
		removed, added, want := files{}, files{}, files{}
		for i := range n {
			from, to, text := fmt.Sprint("src/f", i), fmt.Sprint("lib/g", i), numbered("common(%d)", 10)+fmt.Sprintf("func Handle%d() {}\n", i)
			removed[from], added[to], want[from] = text, text+"more()\n", to
		}
		return testing.AllocsPerRun(1, func() {
			if got := match(removed, added, nil); !maps.Equal(got, want) {
				t.Errorf("paired %d of %d files", len(got), n)
			}
		})
	}
	if few, many := allocations(250), allocations(1000); many > 5*few {
		t.Errorf("%.0f allocations became %.0f", few, many)
	}
}
