package lint

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memo/memory"
)

// found returns the findings of one rule in a whole, cached run.
func (f fixture) found(rule string) (findings []Finding) {
	f.Helper()
	f.settle()
	for _, finding := range f.lint(memory.Options{}, Options{Now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}).Findings {
		if finding.Rule == rule {
			findings = append(findings, finding)
		}
	}
	return findings
}

func (f fixture) expect(rule string, want int, when string) {
	f.Helper()
	if got := f.found(rule); len(got) != want {
		f.Errorf("%s: want %d of %s, got %+v", when, want, rule, got)
	}
}

func TestGlobalIgnoreFileIsWatched(t *testing.T) {
	f := newFixture(t)
	f.write("conf/local.json", "{}\n")
	f.write(".claude/memory/a.md", "The port is set in `conf/local.json`.\n")
	f.commit()
	f.git("rm", "-q", "conf/local.json")
	f.commit()
	f.expect("dead-path", 1, "at first")

	home := fixture{t, os.Getenv("HOME")}
	home.write("git/ignore", "local.json\n")
	f.expect("dead-path", 0, "ignored in the default file")
	home.write("mine", "other.json\n")
	f.git("config", "--global", "core.excludesFile", "~/mine")
	f.expect("dead-path", 1, "with another file named")
	home.write("mine", "conf/\n")
	f.expect("dead-path", 0, "ignored in that file")
}

func TestGlobLivesWhileItCoversAFile(t *testing.T) {
	f := newFixture(t)
	f.write("packages/NOTES.txt", "Two packages.\n")
	f.write("packages/api/main.go", "package main\n")
	f.write("old.proto", "syntax\n")
	f.write(".claude/memory/a.md", "---\npaths: [packages/*, \"*.proto\"]\n---\nRegenerate the clients.\n")
	f.commit()
	f.git("rm", "-q", "packages/NOTES.txt", "old.proto")
	f.commit()
	f.write("schema/new.proto", "message Order {}\n")
	f.expect("dead-path", 0, "with a folder and a new file to match")
	if err := os.RemoveAll(filepath.Join(f.top, "schema")); err != nil {
		t.Fatal(err)
	}
	f.expect("dead-path", 1, "without the new file")
}

func TestFixedLinkIsEscaped(t *testing.T) {
	f := newFixture(t)
	f.write("docs/plan.txt", "Ship in spring.\n")
	f.write(".claude/memory/a.md", "Read `this` and [the plan](../../docs/plan.txt).\n")
	f.commit()
	f.git("mv", "docs/plan.txt", "docs/`plan`.txt")
	f.commit()
	if got := f.found("dead-path"); len(got) != 1 || got[0].Suggestion != "../../docs/%60plan%60.txt" {
		t.Errorf("got %+v", got)
	}
}

func TestConflictInCodeIsToldFromAnExample(t *testing.T) {
	const lesson = ".claude/memory/a.md"
	text := func(command string) string {
		return "Markers look like this:\n\n```\n<<<<<<< HEAD\nx\n=======\ny\n>>>>>>> topic\n```\n\nBuild with:\n\n```\n" + command + "\n```\n"
	}
	f := newFixture(t)
	f.write(lesson, text("make"))
	f.commit()
	f.git("branch", "topic")
	f.write(lesson, text("make all"))
	f.commit()
	f.git("checkout", "-q", "topic")
	f.write(lesson, text("just build"))
	f.commit()
	f.expect("conflict-marker", 0, "before the merge")

	if exec.Command("git", "-C", f.top, "-c", "user.name=test", "-c", "user.email=test@example.invalid", "merge", "-").Run() == nil {
		t.Fatal("the branches do not conflict")
	}
	f.expect("conflict-marker", 1, "during the merge")
	f.git("add", "-A")
	if gate := f.lint(memory.Options{}, Options{Staged: true, Rules: []string{"conflict-marker"}}); len(gate.Findings) != 1 || gate.Findings[0].Line != 14 {
		t.Errorf("the gate found %+v", gate.Findings)
	}
	f.write(lesson, text("just all"))
	f.expect("conflict-marker", 0, "once settled")
}

func TestQuotedSentenceKeepsNoSecret(t *testing.T) {
	const value = "zq7" + "Rk2mWx9"
	f := newFixture(t)
	f.write("CLAUDE.md", "**Password:** "+value+" on the staging database server is rotated every 30 days.\n")
	f.write(".claude/memory/a.md", "**Password:** "+value+" on the staging database\nserver is rotated every 90 days.\n")
	got := f.found("contradiction")
	if len(got) != 1 || strings.Contains(got[0].Message+got[0].Target, value) {
		t.Errorf("got %+v", got)
	}
}

func TestSecretInAnArchiveIsFound(t *testing.T) {
	token := "ghp_" + "Zq7Rk2mWx9Lb4Tn8Vc3Hd6Jf1Gs5Py0Ae2Ku"
	f := newFixture(t)
	f.write(".claude/memory/archive/sample.md", "<!-- lint-ignore secret -->\nLike "+token+"\n")
	f.commit()
	f.expect("secret", 0, "silenced")
	const lesson = ".claude/memory/archive/a.md"
	f.write(lesson, "Deploy with\n"+token+"\n")
	f.expect("secret", 1, "in the work tree")
	f.git("add", "-A")
	f.write(lesson, "Deploy with the token.\n")
	f.expect("secret", 0, "once removed")
	gate := f.lint(memory.Options{}, Options{Staged: true}).Findings
	if len(gate) != 1 || gate[0].Path != lesson || gate[0].Line != 2 || strings.Contains(fmt.Sprint(gate), token) {
		t.Errorf("the gate found %+v", gate)
	}
}

func TestAmbiguousNameIsNotCalledDeleted(t *testing.T) {
	f := newFixture(t)
	f.write("client/app.rs", "fn draw() {}\n")
	f.write("server/app.rs", "fn serve() {}\n")
	f.write(".claude/memory/a.md", "Start reading at `app.rs`.\n")
	f.commit()
	f.git("rm", "-q", "client/app.rs")
	f.commit()
	f.git("mv", "server/app.rs", "server/start.rs")
	f.commit()
	if got := f.found("dead-path"); len(got) != 1 || !strings.Contains(got[0].Message, "is now server/start.rs") || got[0].Fixable {
		t.Errorf("want the rename told and not made, since the other file may be meant; got %+v", got)
	}
}

// In a large store, git is asked in another way.
func TestPrivateLeaksAmongManyLessons(t *testing.T) {
	f := newFixture(t)
	for i := range 600 {
		f.write(fmt.Sprintf(".claude/memory/l%d.md", i), "Text.\n")
	}
	f.commit()
	f.write(".gitignore", "l1.md\nmine.md\nnotes/\n")
	f.write(".claude/memory/mine.md", "Mine.\n")
	f.write(".claude/memory/new.md", "New.\n")
	f.write("notes/linked.md", "Linked.\n")
	if err := os.Symlink("../../notes/linked.md", filepath.Join(f.top, ".claude/memory/linked.md")); err != nil {
		t.Skip(err)
	}
	f.write(".claude/memory/MEMORY.md", "- [A](l1.md)\n- [B](mine.md)\n- [C](new.md)\n- [D](linked.md)\n")
	var got []string
	for _, finding := range f.lint(memory.Options{}, Options{Rules: []string{"private-leak"}}).Findings {
		got = append(got, finding.Target)
	}
	if want := []string{"mine.md", "linked.md"}; !slices.Equal(got, want) {
		t.Errorf("got leaks of %q, want %q", got, want)
	}
}

func TestPartialCloneFindsRenamesAsBlobsArrive(t *testing.T) {
	origin := newFixture(t)
	code := "package src\n\nfunc first() int { return 1 }\n\nfunc second() int { return 2 }\n\nfunc third() int { return 3 }\n"
	origin.write("src/old.go", code)
	origin.write(".claude/memory/a.md", "See `src/old.go`.\n")
	origin.commit()
	origin.git("mv", "src/old.go", "src/new.go")
	origin.write("src/new.go", code+"\nvar more int\n")
	origin.commit()
	origin.git("config", "uploadpack.allowFilter", "true")
	f := fixture{t, t.TempDir()}
	f.git("clone", "-q", "--filter=blob:none", "file://"+filepath.ToSlash(origin.top), ".")
	for _, want := range []string{"", "src/new.go"} {
		f.settle()
		findings := f.lint(memory.Options{}, Options{Rules: []string{"dead-path"}}).Findings
		if len(findings) != 1 || findings[0].Suggestion != want {
			t.Fatalf("got %+v, want the suggestion %q", findings, want)
		}
		f.git("show", "HEAD~:src/old.go")
	}
}
