package cli

import (
	"fmt"
	"os"

	"golang.org/x/term"

	"memo/internal/plain"
)

// lines is untrusted text that may span several lines.
type lines string

// styled is text that has been made safe and may hold colour.
type styled string

// printf writes data to standard output. Each string and error among the
// arguments is untrusted: it is kept to one line, with no controls and no secrets.
func (a *app) printf(format string, args ...any) { fmt.Fprintf(a.out, format, safe(args)...) }

// notef is printf for everything that is not data, on standard error.
func (a *app) notef(format string, args ...any) {
	_ = a.flush() // Run reports it
	fmt.Fprintf(a.Stderr, format, safe(args)...)
}

func safe(args []any) []any {
	made := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			made[i] = plain.Line(arg)
		case lines:
			made[i] = plain.Text(string(arg))
		case error:
			made[i] = plain.Line(arg.Error())
		default:
			made[i] = arg
		}
	}
	return made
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
	if text = plain.Line(text); a.colourful() {
		text = "\x1b[" + string(s) + "m" + text + "\x1b[0m"
	}
	return styled(text)
}

func (a *app) colourful() bool {
	if a.colour == nil {
		a.colour = new(isTerminal(a.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
	}
	return *a.colour
}

// interactive reports whether a person is there to be asked.
func (a *app) interactive() bool { return isTerminal(a.Stdin) && isTerminal(a.Stdout) }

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
