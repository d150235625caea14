package serve

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"memo/index/search"
	"memo/internal/plain"
)

// A Place is a part of the store that a search left out, told by how it differs from what was
// asked for, and its number of hits.
type Place struct {
	Agent     string `json:"agent,omitempty"`
	Archived  bool   `json:"archived,omitempty"`
	OtherType bool   `json:"other_type,omitempty"`
	Hits      int    `json:"hits"`
}

// elsewhere returns the places of the matches that a scope left out, those with the most first.
func elsewhere(matches map[search.Outside]int, agent string, archived bool) []Place {
	counts := map[Place]int{}
	for at, n := range matches {
		place := Place{Archived: at.Folder.Archived && !archived, OtherType: at.OtherType}
		if agent != "" && at.Folder.Agent != agent {
			place.Agent = at.Folder.Agent
		}
		counts[place] += n
	}
	places := slices.Collect(maps.Keys(counts))
	for i := range places {
		places[i].Hits = counts[places[i]]
	}
	slices.SortFunc(places, func(a, b Place) int { return cmp.Or(b.Hits-a.Hits, strings.Compare(a.option(""), b.option(""))) })
	return places
}

func (p Place) option(dashes string) string {
	var changes []string
	if p.Agent != "" {
		changes = append(changes, "with "+dashes+"agent "+plain.Line(p.Agent))
	}
	if p.Archived {
		changes = append(changes, "with "+dashes+"archived")
	}
	if p.OtherType {
		changes = append(changes, "without "+dashes+"type")
	}
	return strings.Join(changes, " and ")
}

// Hint returns a space and a sentence on how to reach the hits that are Elsewhere, or "" if there are
// none. The names of options start with dashes.
func (h Hits) Hint(dashes string) string {
	const mostPlaces = 4
	var parts []string
	for _, place := range h.Elsewhere[:min(len(h.Elsewhere), mostPlaces)] {
		parts = append(parts, strconv.Itoa(place.Hits)+" "+place.option(dashes))
	}
	if len(h.Elsewhere) > mostPlaces {
		parts = append(parts, "and more")
	}
	if len(parts) == 0 {
		return ""
	}
	return " There are hits elsewhere: " + strings.Join(parts, ", ") + "."
}
