package warden

import (
	"fmt"
	"slices"
	"testing"

	"memo/memory"
)

func TestChecklistsAreReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string][]string{
		"- [ ] a\n* [X] b\n+ [x]  c  d\n1) [ ] e":                    {"open a", "done b", "done c d", "open e"},
		"- [ ] a\r\n  wrapped\r\n\r\n  More.\r\n- [ ] b\r\n":         {"open a wrapped", "open b"},
		"- Topic\n\t- [ ] a\n\t\t- [ ] detail\n\t- [ ] b\n":          {"open a", "open b"},
		"-\u00a0[ ] a\n- [\u00a0] b\n- [] c\n- [ ]d\n":               {"open a", "open b", "open c", "open d"},
		"> - [ ] quoted\n\n<!--\n- [ ] hidden\n-->\n\n- [x](a.md)\n": nil,
		"- [ ] a\n  - Parked: why?\n- [ ] b\n  - Parked: why?\n  - Because.\n- [ ] c\n  - Parked: why?\nBecause.\n": {
			"why? a", "open b", "open c",
		},
	} {
		var got []string
		for _, box := range checkboxes(memory.NewDocument("BACKLOG.md", text)) {
			state := "open"
			if box.ticked {
				state = "done"
			} else if box.question != "" {
				state = box.question
			}
			got = append(got, fmt.Sprint(state, " ", box.text))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q has %q, want %q", text, got, want)
		}
	}
}

func TestTickingAndParkingKeepEveryOtherByte(t *testing.T) {
	doc := memory.NewDocument("BACKLOG.md", "- [] a\r\n\t- [\u00a0] b\r\n\r\n10. [ ] c\r\n    ~~~\r\n    - [ ] d\r\n    ~~~\r\n")
	boxes := checkboxes(doc)
	got := doc.With(append(boxes[0].tick("x"), boxes[1].park(doc, "why?"))...).Text
	if want := "- [x] a\r\n\t- [x] b\r\n\r\n10. [ ] c\r\n    ~~~\r\n    - [ ] d\r\n    ~~~\r\n    - Parked: why?\r\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
