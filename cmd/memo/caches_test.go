package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var cacheSeeds = flag.Uint64("cache-seeds", 1, "how many random histories TestCachesChangeNoAnswer lives through")

// A randomProject is a repository in which code, lessons and history change at random.
type randomProject struct {
	victim
	random *rand.Rand
	other  string // the work tree that is not in use
	day    int
	log    []string
}

func (p *randomProject) pick(choices ...string) string { return choices[p.random.IntN(len(choices))] }

func (p *randomProject) file() string {
	return p.pick("src/", "src/deep/", "lib/") + p.pick("a.go", "b.go", "c.go")
}

func (p *randomProject) symbol() string { return p.pick("makeOne", "makeTwo", "makeThree", "makeFour") }
func (p *randomProject) name() string   { return p.pick("shared/", "builder/") + p.pick("x", "y") }
func (p *randomProject) branch() string { return p.pick("main", "side", "linked") }

// do runs a command line, a month after the last. It may well fail for having nothing to act on.
func (p *randomProject) do(lines ...string) {
	for _, line := range lines {
		p.day += 30
		date := time.Date(2005, 1, p.day, 12, 0, 0, 0, time.UTC).Format(time.RFC3339)
		cmd := p.command(strings.Fields(line)...)
		cmd.Env = append(cmd.Env, "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date, "GIT_EDITOR=true")
		p.log = append(p.log, fmt.Sprint(line, ": ", cmd.Run()))
	}
}

func (p *randomProject) put(file, text string) {
	p.write(file, text)
	p.log = append(p.log, fmt.Sprintf("write %s %q", file, text))
}

func (p *randomProject) writeCode() {
	p.put(p.file(), fmt.Sprintf("func %s() { %d }\n", p.symbol(), p.random.IntN(1000)))
}

func (p *randomProject) writeLesson() {
	p.put(victimRoot+p.name()+".md", fmt.Sprintf("---\ndescription: The queue stalls in case #%d\n---\nSee `%s`, `%s`, `%s/` and `%s`.\n",
		p.random.IntN(1000), p.file(), path.Base(p.file()), p.pick("src", "deep", "lib"), p.symbol()))
}

func (p *randomProject) save() { p.do("git add -A", "git commit -m Change") }

// diverge commits some work on another branch, and returns to this one.
func (p *randomProject) diverge() {
	p.save()
	p.do("git switch -C topic HEAD~")
	p.writeLesson()
	p.writeCode()
	p.save()
	p.do("git switch -")
}

func (p *randomProject) operations() []func() {
	remove := func() { p.do("git rm -f " + p.file()) }
	return []func(){
		p.writeCode, p.writeCode, p.writeLesson, p.save, p.save, remove,
		func() { remove(); p.save() },
		func() { p.do("git mv -k " + p.file() + " " + p.file()) },
		func() {
			p.do("git mv "+p.pick("src lib/src", "src/deep lib/deep", "lib/a.go src/d.go"), "git "+p.pick("reset", "commit -m Move"))
		},
		func() { p.put(p.pick(".gitignore", "src/.gitignore"), p.pick("", "a.go", "deep/")) },
		func() { p.do("git add -A") },
		func() { p.do("git switch -f " + p.branch()) },
		func() { p.do("git merge " + p.branch()) },
		func() { p.diverge(); p.do("git merge --no-commit --no-ff topic") },
		func() { p.diverge(); p.do("git cherry-pick topic") },
		func() { p.do("git merge --no-commit --no-ff -s ours topic") },
		func() { p.diverge(); p.do("git rebase topic") },
		func() {
			p.do("git merge --abort", "git cherry-pick --abort", "git add -A", "git rebase "+p.pick("--abort", "--continue"))
		},
		func() { p.do("git reset " + p.pick("--hard", "--soft", "--mixed") + p.pick(" HEAD", " HEAD~")) },
		func() { p.do("git commit -a --amend --reset-author -m Amended") },
		func() { p.do("git replace -f " + p.pick("--graft HEAD", "--graft HEAD~", "HEAD~ topic")) },
		func() {
			head, _, _ := p.try("git", "rev-parse", p.pick("HEAD", "HEAD~"))
			grafts := strings.TrimSpace(p.must("git", "rev-parse", "--path-format=absolute", "--git-path", "info/grafts"))
			p.check(os.WriteFile(grafts, []byte(p.pick(head, "")), 0o666))
			p.log = append(p.log, "graft or ungraft "+head)
		},
		func() { p.do("git pack-refs --all") },
		func() { p.top, p.other, p.log = p.other, p.top, append(p.log, "cd "+filepath.Base(p.other)) },
		func() { p.do("memo lint --fix") },
		func() { p.do("memo index") },
		func() { p.do("memo mv " + p.name() + " " + p.name()) },
		func() { p.do("memo " + p.pick("rm ", "confirm ", "restore ") + p.name()) },
		func() { p.do("memo " + p.pick("undo", "prune --apply")) },
	}
}

// answer returns what memo prints, and how it exits.
func (p *randomProject) answer(line string, env ...string) string {
	cmd := p.command(strings.Fields("memo " + line)...)
	cmd.Env = append(cmd.Env, env...)
	out, err := cmd.CombinedOutput()
	return fmt.Sprintln(string(out), err)
}

// Whatever git and memo have done, the answers with caches are those without.
func TestCachesChangeNoAnswer(t *testing.T) {
	t.Parallel()
	var said strings.Builder
	for seed := range *cacheSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			base := t.TempDir()
			p := &randomProject{victim: victim{t, base, t.TempDir()}, random: rand.New(rand.NewPCG(seed, 0)), other: filepath.Join(base, "linked")}
			p.do("git init main")
			p.top = filepath.Join(base, "main")
			for range 4 {
				p.writeLesson()
				p.writeCode()
				p.writeCode()
				p.save()
			}
			p.do("git branch side HEAD~", "git worktree add ../linked")

			operations := p.operations()
			for _, i := range p.random.Perm(len(operations)) {
				operations[i]()
				time.Sleep(35 * time.Millisecond) // nothing about a file just written is cached
				for _, line := range []string{"list --json", "lint --all", "lint --staged", "search queue", "recall queue stalls --path src/a.go", "recheck --list --json"} {
					cached, fresh := p.answer(line), p.answer(line, "MEMO_NO_CACHE=1")
					if cached != fresh {
						t.Fatalf("after\n%s\n\nmemo %s with caches:\n%s\nwithout:\n%s", strings.Join(p.log, "\n"), line, cached, fresh)
					}
					said.WriteString(fresh)
				}
			}
		})
	}
	for _, want := range []string{"dead-path", "stale-date", "which is gone", "since it was saved"} {
		if !strings.Contains(said.String(), want) {
			t.Errorf("no answer said %q, so that was not tested", want)
		}
	}
}
