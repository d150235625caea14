package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"memo/internal/plain"
	"memo/internal/shell"
	"memo/memory"
	"memo/memory/workspace"
)

// lines is untrusted text that may span several lines.
type lines string

// styled is text that has been made safe and may hold colour.
type styled string

// printf writes data to standard output. Each string and error among the
// arguments is untrusted: it is kept to one line, with no controls and no secrets.
// The format is memo's own text, so the commands that it suggests get this run's --dir.
func (a *app) printf(format string, args ...any) { a.fprintf(a.out, format, args) }

// notef is printf for everything that is not data, on standard error.
func (a *app) notef(format string, args ...any) {
	_ = a.flush() // Run reports it
	a.fprintf(a.Stderr, format, args)
}

// noteEach notes an indented list, with a remark after each item.
func (a *app) noteEach(items []string, remark string) {
	for _, item := range items {
		a.notef("  %s%s\n", item, remark)
	}
}

func (a *app) fprintf(w io.Writer, format string, args []any) {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			safe[i] = plain.Line(arg)
		case lines:
			safe[i] = plain.Text(string(arg))
		case error:
			safe[i] = plain.Line(arg.Error())
		default:
			safe[i] = arg
		}
	}
	fmt.Fprintf(w, withDir(a.withPlace(format), strings.ReplaceAll(a.only, "%", "%%")), safe...)
}

// flush writes out what is buffered and leaves the terminal clear for a prompt or
// another program.
func (a *app) flush() error {
	a.hideProgress()
	return a.out.Flush()
}

// report prints result as JSON under --json, and otherwise calls text.
func (a *app) report(result any, text func()) error {
	if !a.json {
		text()
		return nil
	}
	encoded, err := plain.JSON(result)
	if err == nil {
		_, err = a.out.Write(encoded)
	}
	return err
}

// finish ends a command with the error of its operation, or else reports the result.
func (a *app) finish(result any, err error, text func()) error {
	if err != nil {
		return err
	}
	return a.report(result, text)
}

// A style is the parameter of a terminal's SGR sequence.
type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// paint makes one line of text safe, and gives it a style where colour is wanted.
func (a *app) paint(s style, text string) styled {
	if text = plain.Line(text); a.colour {
		text = "\x1b[" + string(s) + "m" + text + "\x1b[0m"
	}
	return styled(text)
}

// interactive reports whether a person is there to be asked.
func (a *app) interactive() bool { return isTerminal(a.Stdin) && isTerminal(a.Stdout) }

// canShowScreen reports whether a full-screen review can be held.
func (a *app) canShowScreen() bool { return a.interactive() && !a.json && os.Getenv("TERM") != "dumb" }

// width returns the columns of the terminal on standard output; 0 if it is none.
func (a *app) width() int {
	if file, ok := a.Stdout.(*os.File); ok {
		columns, _, _ := term.GetSize(int(file.Fd()))
		return max(columns, 0)
	}
	return 0
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// labels names each lesson by its ref, or by its path where two have one ref, as
// lessons in different roots may.
func labels[T any](lessons []T, names func(T) (ref, path string)) []string {
	holders := make(map[string]int, len(lessons))
	for _, lesson := range lessons {
		ref, _ := names(lesson)
		holders[ref]++
	}
	made := make([]string, len(lessons))
	for i, lesson := range lessons {
		ref, path := names(lesson)
		if made[i] = ref; holders[ref] > 1 {
			made[i] = path
		}
	}
	return made
}

// inRoot names a lesson's root unless it is the home root, so that nobody takes a
// lesson in a private root for one that the team will get.
func inRoot(w *workspace.Workspace, lesson string) string {
	if file, known := w.Store.Classify(lesson); known && (file.Folder.Root.Path != w.Store.Home().Path || memory.IsLocal(lesson)) {
		return " in " + file.Folder.Root.Path
	}
	return ""
}

// advice returns a text of memo's own with this run's --dir in each command that
// it suggests. Pasted without it, `memo undo` would act on the repository's lessons.
func (a *app) advice(text string) string { return withDir(a.withPlace(text), a.only) }

func withDir(text, dir string) string {
	if dir == "" {
		return text
	}
	for _, verb := range []string{
		"add", "check", "confirm", "edit", "forget", "index", "lint", "list", "log",
		"mv", "prune", "recheck", "reopen", "restore", "rm", "search", "show", "undo",
	} {
		text = strings.ReplaceAll(text, "memo "+verb, "memo --dir "+plain.Line(shell.Quote(dir))+" "+verb)
	}
	return text
}

// showProgress puts a spinner with the elapsed time on a terminal, once the work
// has taken a second and until there is anything else to show.
func (a *app) showProgress(label string) {
	if a.stopProgress != nil || !isTerminal(a.Stderr) || os.Getenv("TERM") == "dumb" {
		return
	}
	stop, stopped := make(chan struct{}), make(chan struct{})
	a.stopProgress = sync.OnceFunc(func() {
		close(stop)
		<-stopped
	})
	go func() {
		defer close(stopped)
		const spinner, clearLine = `|/-\`, "\r\x1b[K"
		start, wait := time.Now(), time.Second
		for frame := 0; ; frame++ {
			select {
			case <-time.After(wait):
				fmt.Fprintf(a.Stderr, "%s%c %s: working, %.0f s", clearLine, spinner[frame%len(spinner)], label, time.Since(start).Seconds())
				wait = 120 * time.Millisecond
			case <-stop:
				if frame > 0 {
					fmt.Fprint(a.Stderr, clearLine)
				}
				return
			}
		}
	}()
}

func (a *app) hideProgress() {
	if a.stopProgress != nil {
		a.stopProgress()
		a.stopProgress = nil
	}
}

// afterProgress is a stream that clears the spinner before anything is written to it.
type afterProgress struct {
	app    *app
	stream io.Writer
}

func (w *afterProgress) Write(p []byte) (int, error) {
	w.app.hideProgress()
	return w.stream.Write(p)
}
