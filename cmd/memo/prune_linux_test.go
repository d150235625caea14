package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// TestPruneByKeys drives the real program on a terminal, through an editor and back.
func TestPruneByKeys(t *testing.T) {
	top := t.TempDir()
	lesson := func(name string) string { return filepath.Join(top, ".claude/agent-memory/builder", name) }
	for _, name := range []string{"a", "b", "c", "d"} {
		text := "---\ntype: baseline\ndate: 2001-01-01\n---\nOld advice " + name + "\x1b]0;retitled\a\n"
		if err := errors.Join(os.MkdirAll(lesson(""), 0o777), os.WriteFile(lesson(name+".md"), []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	r := startReview(t, top)
	r.press("", "decided")
	r.press("e", "✓")
	r.press("dak", "written")
	if _, err := os.Stat(lesson("b.md")); err != nil {
		t.Errorf("before the summary was confirmed: %v", err)
	}
	r.press("y", "reverses it.")
	if err := r.Wait(); err != nil {
		t.Fatal(err)
	}

	for name, want := range map[string]string{"a.md": "Amended advice", "b.md": "", "c.md": "", "archive/c.md": "Old advice", "d.md": "verified:"} {
		if text, err := os.ReadFile(lesson(name)); !strings.Contains(string(text), want) || (err != nil) != (want == "") {
			t.Errorf("%s holds %q (%v), want %q", name, text, err, want)
		}
	}
	for _, sequence := range []string{"\x1b]0;retitled", "\x1b[32m", "\x1b[36m"} {
		if strings.Contains(string(r.screen), sequence) {
			t.Errorf("%q reached the terminal", sequence)
		}
	}
}

func TestPruneByKeysPublishes(t *testing.T) {
	v := newVictim(t, t.TempDir())
	const folder = ".claude/agent-memory/builder/"
	v.write(".gitignore", "mine.md\n")
	v.write(folder+"mine.md", "---\ntype: baseline\ndate: 2001-01-01\n---\nThe proxy drops idle connections.\n")
	v.write(folder+"ours.md", "---\ndescription: Send keepalives\n---\nSend keepalives.\n")
	v.commit()
	r := startReview(t, v.top, "--publish")
	r.press("", "decided")
	r.press("M", "choose")
	r.press("\r", "written")
	r.press("y", "reverses it.")
	v.check(r.Wait())
	if text, err := os.ReadFile(filepath.Join(v.top, folder, "ours.md")); !strings.Contains(string(text), "drops idle connections") {
		t.Errorf("the shared lesson holds %q (%v)", text, err)
	}
}

// A review is an interactive screen, running on a terminal.
type review struct {
	*exec.Cmd
	t        *testing.T
	keyboard *os.File
	screen   []byte // all that it has written
}

func startReview(t *testing.T, top string, flags ...string) *review {
	return startScreen(t, top, "s/Old/Amended/", append([]string{"prune", "--interactive"}, flags...)...)
}

// startScreen runs memo with an editor that applies a script of sed.
func startScreen(t *testing.T, top, edit string, args ...string) *review {
	keyboard, terminal := openTerminal(t)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute) // against a hang
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "memo", args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = top, terminal, terminal, terminal
	cmd.Env = append(isolated(t.TempDir()), "TERM=xterm", "NO_COLOR=1", "EDITOR=sed -i "+edit)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := errors.Join(cmd.Start(), terminal.Close()); err != nil {
		t.Fatal(err)
	}
	return &review{Cmd: cmd, t: t, keyboard: keyboard}
}

// press types keys, and reads the screen until it shows await.
func (r *review) press(keys, await string) {
	r.t.Helper()
	from, buffer := len(r.screen), make([]byte, 4096)
	_, err := r.keyboard.WriteString(keys)
	for !strings.Contains(string(r.screen[from:]), await) {
		if err != nil {
			r.t.Fatalf("after %q, no %q (%v) in %q", keys, await, err, r.screen[from:])
		}
		var n int
		n, err = r.keyboard.Read(buffer)
		r.screen = append(r.screen, buffer[:n]...)
	}
}

// openTerminal returns the two ends of a new 80×24 pseudo-terminal.
func openTerminal(t *testing.T) (keyboard, terminal *os.File) {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { keyboard.Close() })
	fd := int(keyboard.Fd())
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	err = errors.Join(err, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0), unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}))
	if err == nil {
		terminal, err = os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	return keyboard, terminal
}
