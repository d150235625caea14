package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"
)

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
