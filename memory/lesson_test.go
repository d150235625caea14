package memory

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"
)

func lessonFrom(text string) *Lesson { return NewLesson(NewDocument("agent/stem.md", text)) }

func TestDescriptionIsReadAsItsAuthorMeant(t *testing.T) {
	for _, c := range []struct {
		typed, want string
		problem     bool
	}{
		{`description: Plain words`, "Plain words", false},
		{`Description :  Plain words  `, "Plain words", false},
		{`description: "Quoted: \"yes\""`, `Quoted: "yes"`, false},
		{`description: 'It''s single' # remark`, "It's single", false},
		{"description: >\n  Folded over\n  two lines", "Folded over two lines", false},
		{"description: Plain over\n  two lines", "Plain over two lines", false},
		{"description:\n  Below its key", "Below its key", false},
		{"metadata:\n\tdescription: Nested, with a tab", "Nested, with a tab", false},
		{"metadata: {description: In braces}", "In braces", false},
		{"description: \"\"\nmetadata:\n  description: Not empty", "Not empty", false},
		{`description: 404`, "404", false},
		{`description: Fixed in #52 for good`, "Fixed in #52 for good", true},
		{`description: #52 came back`, "#52 came back", true},
		{`description: Rule: no mocks`, "Rule: no mocks", true},
		{"description: `go vet` misses it", "`go vet` misses it", true},
		{`description: "Done" is not done`, `"Done" is not done`, true},
		{`description: !important is ignored`, "!important is ignored", true},
		{`description: &mut leaks`, "&mut leaks", true},
		{`description: [WIP]`, "[WIP]", true},
		{`description:No space`, "No space", true},
		{"description: Wrapped with\nno indent at all", "Wrapped with no indent at all", true},
	} {
		lesson := lessonFrom("---\nname: n\n" + c.typed + "\ntype: Gotcha\n---\nBody\n")
		if lesson.Description != c.want || lesson.Type != Gotcha || (len(lesson.Problems) > 0) != c.problem {
			t.Errorf("%s\ngave %q, type %q, problems %v", c.typed, lesson.Description, lesson.Type, lesson.Problems)
			continue
		}
		for _, problem := range lesson.Problems {
			if fixed := NewLesson(lesson.With(*problem.Fix)); fixed.Description != c.want || len(fixed.Problems) > 0 {
				t.Errorf("%s\nwas fixed as %q", c.typed, fixed.Text)
			}
		}
	}
}

func TestLessonWithoutFrontmatter(t *testing.T) {
	for text, want := range map[string]string{
		"# Retries\n\nThey stampede.":               "Retries",
		"<!-- draft -->\nThey stampede.\nReally.\n": "They stampede.",
		"---\nJust a rule above\n\n---\n":           "Just a rule above",
		"":                                          "",
	} {
		if lesson := lessonFrom(text); lesson.Name != "stem" || lesson.Description != want || lesson.Body() != text {
			t.Errorf("%q gave %+v", text, lesson.Header)
		}
	}
	if problems := lessonFrom("---\nname: open\n\nBody").Problems; len(problems) != 1 || !strings.Contains(problems[0].Message, "not closed") {
		t.Errorf("an unclosed block gave %v", problems)
	}
}

func TestListsAsPeopleTypeThem(t *testing.T) {
	want := []string{"**/*.{go,sql}", "db/**"}
	for _, typed := range []string{
		`["**/*.{go,sql}", db/**]`, `[**/*.{go,sql}, db/**]`, `**/*.{go,sql}, db/**`, `"**/*.{go,sql}, db/**"`,
		"\n  - '**/*.{go,sql}'\n  - db/**", "\n- **/*.{go,sql}\n- db/**", "\n\t- \"**/*.{go,sql}\"\n\t- db/** # all of it",
	} {
		if got := lessonFrom("---\npaths: " + typed + "\npinned: Yes\n---\n"); !reflect.DeepEqual(got.Paths, want) || !got.Pinned {
			t.Errorf("%q gave %q, pinned %v", typed, got.Paths, got.Pinned)
		}
	}
}

func TestParseDate(t *testing.T) {
	for _, text := range []string{
		"2026-11-23", "2026/11/23", "2026.11.23", "20261123", "2026-11-23T23:12:44.120-08:00", "2026-11-23 (by hand)",
		"23.11.2026", "23/11/2026", "11/23/2026", "Nov 23, 2026", "November 23rd 2026", "23 nov 2026", "23-Nov-2026",
		"Mon, 23 Nov 2026 10:00:00", "2026年11月23日", "2026 Nov 23",
	} {
		if day, err := ParseDate(text); err != nil || day.Format(time.DateOnly) != "2026-11-23" {
			t.Errorf("%q gave %v, %v", text, day, err)
		}
	}
	for text, want := range map[string]error{
		"03/11/2026": ErrAmbiguousDate, "23/11/26": ErrAmbiguousDate, "2026-02-30": ErrImpossibleDate,
		"2026-13-01": ErrImpossibleDate, "last week": ErrNotADate, "46349": ErrNotADate,
	} {
		if _, err := ParseDate(text); !errors.Is(err, want) {
			t.Errorf("%q gave %v, want %v", text, err, want)
		}
	}
}

func TestAgeRunsFromTheLatestDate(t *testing.T) {
	lesson := lessonFrom("---\ndate: 2026-01-05\nverified: 2026-13-45\nmetadata:\n  modified: 2026-03-01T09:00:00Z\n---\n")
	now := time.Date(2026, 3, 31, 23, 0, 0, 0, time.UTC)
	if age := Age(lesson.Date, now); age != 30 {
		t.Errorf("age %d", age)
	}
	if (Lifetimes{}).Stale(Assumption, lesson.Date, now) || !(Lifetimes{"default": 29}).Stale("other", lesson.Date, now) {
		t.Error("stale at the wrong age")
	}
}
