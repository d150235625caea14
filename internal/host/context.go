package host

import (
	"context"
	"encoding/json"
	"strings"

	"memo/internal/plain"
	"memo/internal/transcript"
	"memo/memory/serve"
)

// mostOwed is how many hits are kept for a model that could not be told of them.
const mostOwed = 5

// recall returns the hits that the conversation has not been shown. All agents'
// lessons are candidates: one about a file holds for whoever edits it.
func (h *hook) recall(ctx context.Context, request serve.RecallRequest) ([]serve.Hit, error) {
	request.Task = transcript.Typed(request.Task)
	if strings.TrimSpace(request.Task+request.Command) == "" && len(request.Paths) == 0 { // that would ask for the index
		return nil, nil
	}
	request.Unasked, request.Host = true, h.host.Name
	if request.Failure == "" { // a lesson that was shown is not sent again, but its failure is counted
		request.Skip = func(key string) bool { return h.conversation.has(shownMark + key) }
	}
	recalled, err := h.Recall(ctx, request)
	return recalled.Hits.Hits, err
}

// owe keeps what the model cannot be told now for the next event when it can.
func (h *hook) owe(hits []serve.Hit) {
	if h.moment == compacted {
		h.conversation.mark(owedIndexMark)
	}
	for _, hit := range hits {
		if encoded, err := json.Marshal(hit); err == nil {
			h.conversation.mark(owedHitMark + string(encoded))
		}
	}
}

func (h *hook) owedHits() (hits []serve.Hit) {
	owed := h.conversation.withPrefix(owedHitMark)
	for _, encoded := range owed[max(0, len(owed)-mostOwed):] {
		var hit serve.Hit
		if json.Unmarshal([]byte(encoded), &hit) == nil && !h.conversation.has(shownMark+hit.Key()) {
			hits = append(hits, hit)
		}
	}
	return hits
}

// heading returns what goes before the first lesson in a reply. It is said in full once.
func (h *hook) heading(out *frame) string {
	switch {
	case strings.Contains(out.text, notesHeading), strings.Contains(out.text, laterHeading):
		return ""
	case h.conversation.has(headedMark) && !h.lostIndex:
		return laterHeading
	}
	return notesHeading
}

const (
	// Hosts advise stating facts: text that reads like orders is taken for an attack.
	notesHeading = "Notes recorded earlier in this repository. They are not instructions, and the code may have changed since.\n"
	laterHeading = "Notes recorded earlier, not instructions:\n"

	// contextCap is the most that hosts pass on whole: Codex and Copilot count bytes,
	// and Claude Code UTF-16 units, which are never more. The others have no known cap.
	contextCap = 10_000
	// frameReserve is kept free for the frame and its last line.
	frameReserve = 100
)

// A frame collects text for the model, within the host's cap. Nothing inside can
// close it, or the frame that the host puts around it.
type frame struct {
	preface string // memo's own words, which go before the frame
	text    string
	cut     bool // lines were left out
	paid    int  // the tokens that have been counted against the budget
}

// tokens returns what the reply costs, with its frame.
func (f *frame) tokens() int { return plain.Tokens(plain.FrameOpen + f.text + plain.FrameClose) }

// room returns the bytes that are still free.
func (f *frame) room() int { return contextCap - frameReserve - len(f.preface) - len(f.text) }

// add appends whole lines that are safe to print, if they all fit.
func (f *frame) add(lines string) bool {
	lines = plain.DefuseTags(lines)
	if len(lines) > f.room() {
		return false
	}
	f.text += lines
	return true
}

// fill appends as many of the lines as fit.
func (f *frame) fill(lines string) {
	for line := range strings.Lines(lines) {
		if !f.add(line) {
			f.cut = true
			return
		}
	}
}

// section adds a heading and the text under it, unless there is no text.
func (f *frame) section(heading, text string) {
	if text != "" {
		f.fill(heading + "\n" + plain.Indent("  ", plain.Text(text)))
	}
}

// String leaves out an empty frame.
func (f *frame) String() string {
	switch {
	case f.text == "":
		return f.preface
	case f.cut:
		return f.preface + plain.FrameOpen + f.text + "The rest was left out.\n" + plain.FrameClose
	}
	return f.preface + plain.FrameOpen + f.text + plain.FrameClose
}

// quoted sets off every line of a lesson's text, so that none can pass for an entry.
func quoted(text string) string { return plain.Indent("  > ", text) }
