//go:build linux

package speed

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"memo/lint"
	"memo/memory"
	"memo/memory/recheck"
	"memo/memory/serve"
	"memo/memory/workspace"
)

func shapes() []shape {
	return []shape{
		{"100", 100, 500, 20, folders}, {"1k", 1000, 500, 20, folders}, {"10k", 10_000, 500, 20, folders}, {"100k", 100_000, 500, 20, folders},
		{"big-repo", 1000, 100_000, 5000, folders}, {"confirmed", 1000, 500, 20, confirmed},
		{"small-log", 50, 500, 50, oneLog}, {"log", 1000, 500, 500, oneLog}, {"rules", 1000, 500, 20, rules},
	}
}

// A job is one use of memo. It returns the time that its user waits.
type job struct {
	name string
	run  func(*fixture) time.Duration
}

const (
	prompt = "Fix the test that times out when the config file is missing"
	lesson = "agent-0/lesson-7"
)

func cli(name string, args ...string) job {
	return job{name, func(f *fixture) time.Duration { return f.run("", f.memo, args...) }}
}

func hook(name, event, fields string) job {
	return job{"hook-" + name, func(f *fixture) time.Duration {
		return f.run(fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s%d","cwd":%q,%s}`, event, f.next(), f.dir, fields), f.memo, "hook", "claude")
	}}
}

// tool times one call to a server that is already running.
func tool(name string, arguments func(*fixture) string) job {
	return job{"mcp-" + name, func(f *fixture) time.Duration {
		server := f.command(f.memo, "mcp")
		in, err := server.StdinPipe()
		f.check(err)
		out, err := server.StdoutPipe()
		f.check(err)
		f.check(server.Start())
		replies := bufio.NewReader(out)
		call := func(method, params string) {
			_, err := fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", f.next(), method, params)
			f.check(err)
			if reply, err := replies.ReadString('\n'); err != nil || strings.Contains(reply, `"isError":true`) {
				f.Fatalf("%s: %s %v", name, reply, err)
			}
		}
		call("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"0"}}`)
		params, start := fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, arguments(f)), time.Now()
		call("tools/call", params)
		took := time.Since(start)
		f.check(in.Close())
		f.check(server.Wait())
		return took
	}}
}

// library times one call from a Go program, with the opening of its workspace.
func library[T any](name string, call func(context.Context, *workspace.Workspace) (T, error)) job {
	return job{"go-" + name, func(f *fixture) time.Duration {
		f.Setenv("XDG_CACHE_HOME", filepath.Join(f.home, ".cache"))
		start := time.Now()
		w, err := workspace.Open(f.Context(), f.dir, memory.Options{})
		f.check(err)
		_, err = call(f.Context(), w)
		f.check(err)
		return time.Since(start)
	}}
}

func fixed(arguments string) func(*fixture) string { return func(*fixture) string { return arguments } }

// undone times a command and then takes it back, so that it can run again.
func undone(name string, args ...string) job {
	return job{name, func(f *fixture) time.Duration {
		defer f.run("", f.memo, "undo")
		return f.run("", f.memo, args...)
	}}
}

// reversal times a command that reverses a deletion.
func reversal(name string, args ...string) job {
	return job{name, func(f *fixture) time.Duration {
		f.run("", f.memo, "rm", lesson)
		return f.run("", f.memo, args...)
	}}
}

// jobs returns those that a layout allows.
func jobs(l layout) []job {
	if l == oneLog || l == rules {
		return generalJobs(l)
	}
	return append(generalJobs(l),
		cli("recall-index", "recall", "--agent", "agent-0"),
		cli("show", "show", lesson),
		cli("index", "index"),
		cli("log", "log", lesson),
		tool("read", fixed(`{"lesson":"`+lesson+`"}`)),
		tool("save", func(f *fixture) string { return fmt.Sprintf(`{"lesson":%q,"body":"Version %d."}`, lesson, f.next()) }),
		tool("retire", func(f *fixture) string {
			name := "spare-" + strconv.Itoa(f.next())
			f.run("", f.memo, "add", name, "--name", name, "--force")
			return `{"lesson":"` + name + `"}`
		}),
		undone("add", "add", "Flushing the spool is slow", "--agent", "agent-0"),
		undone("confirm", "confirm", "agent-0/lesson-9"),
		undone("edit", "edit", lesson, "--pin"),
		undone("mv", "mv", lesson, "renamed"),
		undone("rm", "rm", lesson),
		reversal("restore", "restore", lesson),
		reversal("undo", "undo"),
	)
}

func generalJobs(l layout) []job {
	return []job{
		cli("memo"),
		cli("search", "search", "timeout config"),
		cli("recall-task", "recall", prompt),
		cli("list", "list"),
		cli("lint", "lint"),
		{"lint-staged", func(f *fixture) time.Duration {
			f.appendTo(source(20))
			f.run("", "git", "add", source(20))
			return f.run("", f.memo, "lint", "--staged")
		}},
		cli("status", "status"),
		cli("prune", "prune"),
		cli("recheck", "recheck"),
		cli("diff", "diff", "HEAD~10"),
		cli("learn", "learn"),
		cli("check", "check", "Use a queue for the retry worker"),
		hook("start", "SessionStart", `"source":"startup"`),
		hook("prompt", "UserPromptSubmit", `"prompt":"`+prompt+`"`),
		hook("command", "PreToolUse", `"tool_name":"Bash","tool_input":{"command":"go test ./..."}`),
		hook("read", "PostToolUse", `"tool_name":"Read","tool_input":{"file_path":"`+source(20)+`"}`),
		hook("failure", "PostToolUseFailure", `"tool_name":"Bash","tool_input":{"command":"make"},"error":"Exit code 2\nerror: config file missing"`),
		hook("hand-edit", "PostToolUse", `"tool_name":"Write","tool_input":{"file_path":"`+l.file(7)+`"}`),
		hook("stop", "Stop", `"stop_hook_active":false`),
		tool("search", fixed(`{"query":"timeout config"}`)),
		tool("check", fixed(`{"proposal":"Use a queue for the retry worker"}`)),
		tool("recheck", fixed(`{}`)),
		library("search", func(ctx context.Context, w *workspace.Workspace) (serve.Hits, error) {
			return w.Search(ctx, serve.SearchRequest{Query: "timeout config"})
		}),
		library("lint", func(ctx context.Context, w *workspace.Workspace) (*lint.Report, error) {
			return w.Lint(ctx, lint.Options{})
		}),
		library("recheck", func(ctx context.Context, w *workspace.Workspace) (*recheck.Queue, error) {
			return w.Recheck(ctx, recheck.Request{})
		}),
		library("diff", func(ctx context.Context, w *workspace.Workspace) (*workspace.Comparison, error) {
			return w.Compare(ctx, "HEAD~10")
		}),
	}
}

// settle outlasts the tick within which memo distrusts a file's times.
func settle() { time.Sleep(50 * time.Millisecond) }

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// BenchmarkJobs reports each job's wall time with no cache, then the median with
// nothing changed, then once after an edit to one lesson and once after a commit.
func BenchmarkJobs(b *testing.B) {
	for _, s := range shapes() {
		b.Run(s.name, func(b *testing.B) {
			f := newFixture(b, s)
			for _, j := range jobs(s.layout) {
				b.Run(j.name, func(b *testing.B) {
					f.B = b
					f.check(os.RemoveAll(filepath.Join(f.home, ".cache")))
					settle()
					cold := j.run(f)
					for range 60 { // a hook that runs out of time leaves the cache to be built in the background
						if settle(); !strings.HasPrefix(j.name, "hook") || j.run(f) < 400*time.Millisecond {
							break
						}
					}
					var warm []time.Duration
					for b.Loop() {
						warm = append(warm, j.run(f))
					}
					f.appendTo(s.layout.file(9))
					settle()
					edited := j.run(f)
					f.appendTo(source(30))
					f.commit()
					settle()
					committed := j.run(f)
					slices.Sort(warm)
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(milliseconds(cold), "cold-ms")
					b.ReportMetric(milliseconds(warm[len(warm)/2]), "warm-ms")
					b.ReportMetric(milliseconds(edited), "edit-ms")
					b.ReportMetric(milliseconds(committed), "commit-ms")
				})
			}
		})
	}
}

// BenchmarkPeers reports the median ratio of a job's warm wall time to that of
// ripgrep, or for lint of lychee, the two run in turn on the same files.
func BenchmarkPeers(b *testing.B) {
	ripgrep := []string{"rg", "-l", "-i", "-e", "timeout", "-e", "config", root}
	peers := map[string][]string{
		"search": ripgrep, "hook-prompt": ripgrep, "add": ripgrep,
		"lint": {"lychee", "--offline", "--hidden", "--no-progress", root},
	}
	for _, s := range shapes()[:3] {
		b.Run(s.name, func(b *testing.B) {
			f := newFixture(b, s)
			for _, j := range slices.DeleteFunc(jobs(s.layout), func(j job) bool { return peers[j.name] == nil }) {
				b.Run(j.name, func(b *testing.B) {
					f.B = b
					peer := peers[j.name]
					if _, err := exec.LookPath(peer[0]); err != nil {
						b.Skip(err)
					}
					settle()
					j.run(f)
					var ratios []float64
					for b.Loop() {
						ratios = append(ratios, float64(j.run(f))/float64(f.run("", peer[0], peer[1:]...)))
					}
					slices.Sort(ratios)
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(ratios[len(ratios)/2], "of-"+peer[0])
				})
			}
		})
	}
}
