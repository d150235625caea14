//go:build linux

package speed

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const root = ".claude/agent-memory"

// A shape is the size of a generated repository.
type shape struct {
	name                    string
	lessons, files, commits int
	layout                  layout
}

// A layout is how the lessons are kept.
type layout int

const (
	folders   layout = iota // memo's own
	confirmed               // the same, with every lesson confirmed
	oneLog                  // entries of one file
	rules                   // Cursor's
)

// file returns the path of the file that holds a lesson.
func (l layout) file(n int) string {
	switch l {
	case oneLog:
		return "tasks/lessons.md"
	case rules:
		return fmt.Sprintf(".cursor/rules/lesson-%d.mdc", n)
	}
	return fmt.Sprintf("%s/agent-%d/lesson-%d.md", root, n/100, n)
}

// A fixture is a generated repository, with a home folder and a binary to run in it.
type fixture struct {
	*testing.B
	shape
	memo, dir, home string
	serial          int // makes each run's edit, lesson or conversation a new one
}

// newFixture generates lessons of 2 KB, the median in the wild, a hundred to an
// agent. Each cites two source files, a function and a constant; the last commit deletes ten files.
func newFixture(b *testing.B, s shape) *fixture {
	scratch := b.TempDir()
	f := &fixture{B: b, shape: s, memo: filepath.Join(scratch, "memo"), dir: filepath.Join(scratch, "repo"), home: filepath.Join(scratch, "home")}
	build := exec.Command("go", "build", "-o", f.memo, "memo/cmd/memo")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	f.check(os.Mkdir(f.dir, 0o777))
	f.run("", "git", "init", "-q", "-b", "main")
	f.run(history(s), "git", "fast-import", "--quiet")
	f.run("", "git", "checkout", "-q", "main")
	if f.run("", f.memo, "index"); s.layout == confirmed {
		confirm := []string{"confirm"}
		for n := range s.lessons {
			confirm = append(confirm, s.layout.file(n))
		}
		f.run("", f.memo, confirm...)
	}
	f.appendTo(source(30))
	f.commit()
	f.writeTranscripts()
	return f
}

func source(n int) string { return fmt.Sprintf("src/part%d/file%d.go", n%250, n) }

// history returns the repository as a stream for git fast-import. Lessons arrive
// throughout, between commits that each change a source file.
func history(s shape) string {
	var stream, log strings.Builder
	random := rand.New(rand.NewPCG(1, 2))
	prose := newProse(random)
	put := func(path, text string) {
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", path, len(text), text)
	}
	code := func(n, revision int) {
		put(source(n), fmt.Sprintf("package part\n\nconst maxCase%d = %d\n\nfunc handleCase%[1]d() int { return maxCase%[1]d }\n", n, revision))
	}
	start, written := time.Now().Unix()-int64(s.commits)*600, 0
	for c := range s.commits {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter test <test@example.invalid> %d +0000\ndata 4\nStep\n", start+int64(c)*600)
		for n := 0; c == 0 && n < s.files; n++ {
			code(n, 0)
		}
		code(10+random.IntN(s.files-10), c)
		before := written
		for ; written < min(s.lessons, s.lessons*(c+1)/(s.commits-1)); written++ {
			a, b := random.IntN(s.files), random.IntN(s.files)
			description, citations := prose.sentences(1), fmt.Sprintf("See `handleCase%d` in `%s`, where `maxCase%[1]d = 0`, and `%[3]s`.", a, source(a), source(b))
			if s.layout == oneLog {
				fmt.Fprintf(&log, "\n## %s\n\n%s %s\n", description, prose.sentences(4), citations)
			} else {
				put(s.layout.file(written), fmt.Sprintf("---\nname: lesson-%d\ndescription: %s\ntype: gotcha\n---\n\n%s\n\n%s\n", written, description, prose.sentences(22), citations))
			}
		}
		if s.layout == oneLog && written > before {
			put(s.layout.file(0), "# Lessons\n"+log.String())
		}
		for n := 0; c == s.commits-1 && n < 10; n++ {
			fmt.Fprintf(&stream, "D %s\n", source(n))
		}
	}
	return stream.String()
}

// prose draws words as language does: a few very often, most of them rarely.
type prose struct {
	words []string
	rank  *rand.Zipf
}

func newProse(random *rand.Rand) prose {
	words := strings.Fields("the a to is of in and when it test file not for with that fails config build run error " +
		"cache missing timeout retry queue worker before after must never request database migration flag lock")
	for len(words) < 30_000 {
		var word []byte
		for range 2 + random.IntN(3) {
			word = append(word, "bcdfgklmnprstvz"[random.IntN(15)], "aeiou"[random.IntN(5)])
		}
		words = append(words, string(word))
	}
	return prose{words, rand.NewZipf(random, 1.05, 4, uint64(len(words)-1))}
}

func (p prose) sentences(n int) string {
	var text []string
	for range n {
		for range 12 {
			text = append(text, p.words[p.rank.Uint64()])
		}
		text[len(text)-1] += "."
	}
	return strings.Join(text, " ")
}

func (f *fixture) check(err error) {
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = f.dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + f.home, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid",
	}
	return cmd
}

// run returns how long a program took. Exit statuses 1 and 2 are verdicts, not failures.
func (f *fixture) run(stdin, program string, args ...string) time.Duration {
	var stderr bytes.Buffer
	cmd := f.command(program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	if status := cmd.ProcessState.ExitCode(); status < 0 || status > 2 {
		f.Fatalf("%s %q: %v\n%s", program, args, err, &stderr)
	}
	return took
}

func (f *fixture) next() int {
	f.serial++
	return f.serial
}

func (f *fixture) appendTo(path string) {
	file, err := os.OpenFile(filepath.Join(f.dir, path), os.O_APPEND|os.O_WRONLY, 0)
	f.check(err)
	_, err = fmt.Fprintf(file, "// Change %d.\n", f.next())
	f.check(err)
	f.check(file.Close())
}

func (f *fixture) commit() {
	f.run("", "git", "add", "-A")
	f.run("", "git", "-c", "gc.auto=0", "commit", "-q", "-m", "Step")
}
