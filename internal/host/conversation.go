package host

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"memo/internal/atomicfile"
	"memo/internal/cache"
	"memo/internal/filelock"
)

// keepFor is how long the state of an idle conversation stays. One that is
// resumed later than that is merely shown its lessons again.
const keepFor = 14 * 24 * time.Hour

const conversationsFolder = "conversations"

// A conversation is what one agent, or one subagent, has been told. It is a file
// of marks, one to a line, in the user's cache. Where that cannot be kept, every
// event is taken for the first.
type conversation struct {
	path   string // "" if nothing is kept
	marks  string // the file's text, when it was last read
	locked bool   // other hooks are being kept out
}

// The marks. Those that end in a colon are followed by what they are about.
const (
	shownMark       = "shown:"     // the key of a hit that has no more to give
	indexMark       = "index:"     // a digest of a part of the overview that was given
	wroteMark       = "wrote:"     // the path of a file in memory
	checkedMark     = "checked:"   // a version of such a file
	compactedMark   = "compacted:" // the compaction that the other marks come after
	spentMark       = "spent:"     // the tokens of a reply, or of a part of one
	saidMark        = "said:"      // a kind of remark
	toldMark        = "told:"      // the key of a hit whose line was given, with or without its text
	quotedMark      = "quoted:"    // a digest of a passage that was given
	protocolMark    = "has the protocol"
	headedMark      = "headed"
	spentNoticeMark = "told that the budget is spent"
	owedIndexMark   = "owed index"
	owedHitMark     = "owed hit:" // a hit in JSON, found when the model could not be told
)

func openConversation(dir cache.Dir, e *event) *conversation {
	if dir.Path() == "" || e.session == "" {
		return &conversation{}
	}
	c := &conversation{path: filepath.Join(dir.Path(), conversationsFolder, cache.Name(e.session+"\x00"+e.agentID))}
	c.read()
	return c
}

func (c *conversation) read() {
	marks, _ := os.ReadFile(c.path)
	c.marks = string(marks)
}

// A mark is quoted, so it cannot be part of another.
func markLine(key string) string { return strconv.Quote(key) + "\n" }

func (c *conversation) has(key string) bool {
	return c.marks != "" && strings.Contains("\n"+c.marks, "\n"+markLine(key))
}

// withPrefix returns the rest of each mark that starts with prefix.
func (c *conversation) withPrefix(prefix string) (rests []string) {
	for line := range strings.Lines(c.marks) {
		key, _ := strconv.Unquote(strings.TrimSuffix(line, "\n"))
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			rests = append(rests, rest)
		}
	}
	return rests
}

func (c *conversation) mark(keys ...string) {
	var lines strings.Builder
	for _, key := range keys {
		if !c.has(key) {
			lines.WriteString(markLine(key))
		}
	}
	c.append(lines.String())
}

// tally adds a mark even if the conversation has it already.
func (c *conversation) tally(key string) { c.append(markLine(key)) }

func (c *conversation) append(lines string) {
	if c.marks += lines; c.path != "" && lines != "" {
		_, _ = atomicfile.Append(c.path, lines)
	}
}

// exclusively runs do with the marks up to date and other hooks kept out. Agents
// call tools in parallel, and each call would show the same lesson.
func (c *conversation) exclusively(ctx context.Context, do func()) {
	if !c.locked && c.path != "" && os.MkdirAll(filepath.Dir(c.path), 0o700) == nil {
		if unlock, err := filelock.Exclusive(ctx, filepath.Join(filepath.Dir(c.path), "lock")); err == nil {
			defer unlock()
			defer func() { c.locked = false }()
			c.locked = true
			c.read()
		}
	}
	do()
}

// forget starts over, for a model that no longer has what it was told.
func (c *conversation) forget() {
	if c.path != "" {
		_ = os.Remove(c.path)
	}
	c.marks = ""
}

// isIdle reports whether the last mark is older than the period.
func (c *conversation) isIdle(now time.Time, period time.Duration) bool {
	info, err := os.Stat(c.path)
	return err == nil && now.Sub(info.ModTime()) > period
}

// sweep deletes the state of conversations that have long been idle.
func (c *conversation) sweep(now time.Time) {
	if c.path == "" {
		return
	}
	dir := filepath.Dir(c.path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name() != "lock" && now.Sub(info.ModTime()) > keepFor {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
