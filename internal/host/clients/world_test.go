//go:build clients

package clients

import (
	"cmp"
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A world is a repository with memo installed for one client, a home folder, and
// a stub for that client to talk to.
type world struct {
	*testing.T
	client
	stub       *stub
	url        string
	repo, home string
	env        []string // later entries win
	turns      int
	printed    string // by the client, in the last turn
}

func newWorld(t *testing.T, c client) *world {
	if _, err := os.Stat(c.program); err != nil {
		t.Skipf("not installed: %v", err)
	}
	// Not under /tmp, which Codex treats specially.
	base := filepath.Join("/work", strings.ReplaceAll(t.Name(), "/", "-"))
	w := &world{T: t, client: c, stub: &stub{}, repo: base + "/repo", home: base + "/home"}
	t.Cleanup(func() { _ = os.RemoveAll(base) })
	server := httptest.NewServer(w.stub)
	t.Cleanup(server.Close)
	w.url = server.URL
	w.env = []string{"HOME=" + w.home, "PATH=" + memoDir + ":" + systemPath, "LANG=C.UTF-8", "SHELL=/bin/bash"}
	w.write(w.home+"/.gitconfig", "[user]\nname = test\nemail = test@example.invalid\n")
	w.write(w.repo+"/export/retry.go", "package export\n\nconst delay = 5\n")
	w.run("git", "init", "-q")
	w.memo("init")
	w.memo("install", cmp.Or(c.host, c.name))
	w.run("git", "add", "-A")
	w.run("git", "commit", "-qm", "Start")
	c.setUp(w)
	return w
}

func (w *world) write(path, text string) {
	w.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		w.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		w.Fatal(err)
	}
}

// read returns a file of the repository, or "" if there is none.
func (w *world) read(path string) string {
	data, _ := os.ReadFile(filepath.Join(w.repo, path))
	return string(data)
}

func (w *world) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(w.Context(), 3*time.Minute)
	w.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = w.repo, w.env, time.Second
	return cmd
}

func (w *world) run(program string, args ...string) string {
	w.Helper()
	if !filepath.IsAbs(program) {
		program = "/usr/bin/" + program
	}
	out, err := w.command(program, args...).CombinedOutput()
	if err != nil {
		w.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func (w *world) memo(args ...string) {
	w.Helper()
	w.run(memoDir+"/memo", args...)
}

// script prepares the model's part in a conversation. Its marker is no word, so
// that it recalls no lesson.
func (w *world) script(calls ...call) *script {
	w.turns++
	return &script{marker: fmt.Sprintf("qzx%dqzx", w.turns), calls: calls}
}

// converse starts a new conversation, in which the model makes the calls.
func (w *world) converse(prompt string, calls ...call) *script {
	w.Helper()
	s := w.script(calls...)
	w.play(w.ask(prompt+" "+s.marker), s)
	return s
}

// carryOn is converse for the conversation that was had last.
func (w *world) carryOn(prompt string, calls ...call) *script {
	w.Helper()
	s := w.script(calls...)
	w.play(w.resume(prompt+" "+s.marker), s)
	return s
}

func (w *world) play(args []string, scripts ...*script) {
	w.Helper()
	w.stub.play(scripts...)
	w.printed = w.run(w.program, args...)
	w.stub.play()
	for _, s := range scripts {
		if len(s.requests) == 0 || len(s.calls) > 0 {
			w.Fatalf("%d requests left %d calls unmade; the client printed:\n%s", len(s.requests), len(s.calls), w.printed)
		}
	}
}

// heard checks how often the text is in a request. The last one is -1.
func (w *world) heard(s *script, request int, text string, want int) {
	w.Helper()
	body := s.requests[(request+len(s.requests))%len(s.requests)]
	if got := strings.Count(body, text); got != want {
		w.Errorf("request %d of %d holds %q %d times, want %d; the client printed:\n%s", request, len(s.requests), text, got, want, w.printed)
	}
}
