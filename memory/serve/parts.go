package serve

import (
	"slices"
	"strconv"
)

// Parts returns the pieces of an overview that can be given by themselves: the lead, each hit's
// line, and what is said of the lessons that are not listed.
func (r Recalled) Parts() []string {
	parts := []string{r.Lead, r.unlisted()}
	for _, hit := range r.Hits.Hits {
		parts = append(parts, hit.Entry())
	}
	return parts
}

// Without returns the overview less those of its [Recalled.Parts] that have been given.
func (r Recalled) Without(given func(part string) bool) Recalled {
	if given(r.Lead) {
		r.Lead = ""
	}
	if given(r.unlisted()) {
		r.Omitted, r.others = 0, ""
	}
	r.Hits.Hits = slices.DeleteFunc(slices.Clone(r.Hits.Hits), func(hit Hit) bool { return given(hit.Entry()) })
	return r
}

func (r Recalled) unlisted() string { return strconv.Itoa(r.Omitted) + r.others }
