package workspace_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memo/lint"
	"memo/memory"
	"memo/memory/cite"
	"memo/memory/workspace"
)

var citationSeeds = flag.Uint64("citation-seeds", 1, "how many random histories TestCitationCaches lives through")

// A project is a repository in which code and lessons change at random.
type project struct {
	t      testing.TB
	top    string
	random *rand.Rand
}

func (p project) pick(choices ...string) string { return choices[p.random.IntN(len(choices))] }

func (p project) file() string {
	return p.pick("src/", "src/deep/", "lib/") + p.pick("a.go", "b.go", "c.go")
}

func (p project) symbol() string { return p.pick("makeOne", "makeTwo", "makeThree", "makeFour") }

func (p project) write(file, text string) string {
	path := filepath.Join(p.top, file)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		p.t.Fatal(err)
	}
	return fmt.Sprintf("write %s %q", file, text)
}

// git ignores failures: a step may well have nothing to act on.
func (p project) git(args ...string) string {
	cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.invalid"}, args...)...)
	cmd.Dir = p.top
	_ = cmd.Run()
	return "git " + strings.Join(args, " ")
}

func (p project) writeCode() string {
	return p.write(p.file(), fmt.Sprintf("func %s() { %d }\n", p.symbol(), p.random.IntN(1000)))
}

func (p project) writeLesson() string {
	return p.write(".claude/memory/"+p.pick("x.md", "y.md"), fmt.Sprintf("See `%s`, `%s`, `%s/` and `%s`.\n",
		p.file(), filepath.Base(p.file()), p.pick("src", "deep", "lib"), p.symbol()))
}

// step makes one change and describes it.
func (p project) step() string {
	from, to := p.file(), p.file()
	switch p.random.IntN(12) {
	case 0, 1:
		return p.writeCode()
	case 2:
		return p.writeLesson()
	case 3, 4:
		_ = os.Remove(filepath.Join(p.top, from))
		return "rm " + from
	case 5:
		_ = os.Rename(filepath.Join(p.top, from), filepath.Join(p.top, to))
		return "mv " + from + " " + to
	case 6:
		return p.write(p.pick(".gitignore", "src/.gitignore"), p.pick("", "a.go", "deep/"))
	case 7:
		return p.git("add", "-A")
	case 8:
		return p.git("switch", "-f", p.pick("main", "side")) + "; " + p.git("merge", p.pick("main", "side"))
	case 9:
		return p.git("reset", p.pick("--hard", "--soft"), p.pick("HEAD", "HEAD~"))
	}
	return p.git("add", "-A") + "; " + p.git("commit", "-m", "Change")
}

// answers returns all that memo says about citations.
func (p project) answers(noCache bool) string {
	w, err := workspace.Open(p.t.Context(), p.top, memory.Options{NoCache: noCache})
	if err != nil {
		p.t.Fatal(err)
	}
	report, err := w.Lint(p.t.Context(), lint.Options{})
	if err != nil || len(report.Unchecked) > 0 {
		p.t.Fatalf("lint: %v, %+v", err, report)
	}
	var out strings.Builder
	for _, f := range report.Findings {
		if strings.HasPrefix(f.Rule, "dead-") {
			fmt.Fprintln(&out, f.Path, f.Severity, f.Message)
		}
	}
	var served []cite.Served
	for file := range memory.Lessons(w.Store.Scan().Folders) {
		served = append(served, cite.Served{Path: file.Path(), Stamp: file.Stamp})
	}
	fmt.Fprintln(&out, cite.NewChecker(w.Store).Flags(p.t.Context(), w.Store.Scan, served))
	return out.String()
}

// Whatever happens to the code, the lessons and the branches, the answers with
// caches are those without.
func TestCitationCaches(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", home)
	findings := 0
	for seed := range *citationSeeds {
		p := project{t, t.TempDir(), rand.New(rand.NewPCG(seed, 0))}
		steps := []string{p.git("init", "-b", "main"), p.writeLesson(), p.writeLesson()}
		for range 8 {
			steps = append(steps, p.writeCode())
		}
		steps = append(steps, p.git("add", "-A"), p.git("commit", "-m", "Start"), p.git("branch", "side"))
		for range 40 {
			steps = append(steps, p.step())
			time.Sleep(35 * time.Millisecond) // nothing about a file just written is cached
			cached, fresh := p.answers(false), p.answers(true)
			if cached != fresh {
				t.Fatalf("seed %d, after\n%s\n\nwith caches:\n%s\nwithout:\n%s", seed, strings.Join(steps, "\n"), cached, fresh)
			}
			findings += strings.Count(fresh, "\n") - 1
		}
	}
	if findings == 0 {
		t.Error("no citation ever died, so nothing was tested")
	}
}

// BenchmarkFlags serves ten lessons from as many folders of a store of 10,000.
func BenchmarkFlags(b *testing.B) {
	b.Setenv("XDG_CACHE_HOME", b.TempDir())
	p := project{b, b.TempDir(), rand.New(rand.NewPCG(0, 0))}
	for n := range 10_000 {
		p.write(fmt.Sprintf(".claude/agent-memory/a%d/l%d.md", n/100, n), "See `"+p.file()+"` and `"+p.file()+"`.\n")
	}
	for range 30 {
		p.writeCode()
	}
	p.git("init")
	p.git("add", "-A")
	p.git("-c", "gc.auto=0", "commit", "-m", "Start")
	w, err := workspace.Open(b.Context(), p.top, memory.Options{})
	if err != nil {
		b.Fatal(err)
	}
	var served []cite.Served
	for _, folder := range w.Store.Scan().Folders[1:11] {
		served = append(served, cite.Served{Path: folder.Files[50].Path(), Stamp: folder.Files[50].Stamp})
	}
	cite.NewChecker(w.Store).Flags(b.Context(), w.Store.Scan, served)
	for b.Loop() {
		cite.NewChecker(w.Store).Flags(b.Context(), w.Store.Scan, served)
	}
}
