package host

import (
	"slices"
	"strings"

	"memo/memory"
)

// markEntriesSeen keeps the entries of a log or an index from being sent to an agent that has just
// read or written them. Unless it read the whole file, those are the ones whose every line is in the call.
func (h *hook) markEntriesSeen(name string) {
	if file, _ := h.Store.Classify(name); !file.MayHoldSections() {
		return
	}
	doc, err := h.Store.Read(name)
	if err != nil {
		return // lint reports it
	}
	readWhole, inCall := !h.wrote && h.command == "" && !h.readPart, h.written+h.command+h.printed
	isUnseen := func(line string) bool { return !strings.Contains(inCall, strings.TrimSpace(line)) }
	var marks []string
	for _, section := range memory.Split(doc) {
		if readWhole || !slices.ContainsFunc(strings.Split(section.In(doc.Text), "\n"), isUnseen) {
			marks = append(marks, shownMark+name+"#"+section.Name)
		}
	}
	h.conversation.mark(marks...)
}
