package git

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// A Message is a commit with all that its author wrote.
type Message struct {
	Name          string
	Authored      time.Time
	Subject, Body string
}

// Messages returns those of the latest commits that HEAD reaches, latest first.
func (r *Repo) Messages(ctx context.Context, most int) (messages []Message, err error) {
	fields, err := r.list(ctx, "", "rev-list", "--max-count="+strconv.Itoa(most), "--encoding=UTF-8", "--format=%x00%H%x00%at%x00%s%x00%b%x00", "HEAD", "--")
	for ; len(fields) >= 5; fields = fields[5:] { // the first is git's own heading
		messages = append(messages, Message{fields[1], unixTime(fields[2]), fields[3], fields[4]})
	}
	return messages, err
}

// LineTimes returns when each line of a tracked file was written. One that is not committed was written just now.
func (r *Repo) LineTimes(ctx context.Context, file string) (times []time.Time, err error) {
	out, err := r.run(ctx, "", "blame", "--line-porcelain", "--no-textconv", "-w", "--", file)
	for line := range strings.Lines(out) {
		if seconds, found := strings.CutPrefix(line, "author-time "); found {
			times = append(times, unixTime(strings.TrimSpace(seconds)))
		}
	}
	return times, err
}
