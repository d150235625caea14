package serve

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"memo/internal/plain"
	"memo/memory"
)

// A Place is a part of the store that a search left out, and its number of hits. With
// neither Agent nor Archived, it is the lessons of other types.
type Place struct {
	Agent    string `json:"agent,omitempty"` // another than was asked for
	Archived bool   `json:"archived,omitempty"`
	Hits     int    `json:"hits"`
}

// elsewhere returns the places of the matches that a scope left out, those with the most first.
func elsewhere(matches map[*memory.Folder]int, agent string, archived bool) []Place {
	counts := map[Place]int{}
	for folder, n := range matches {
		place := Place{Archived: folder.Archived && !archived}
		if agent != "" && folder.Agent != agent {
			place.Agent = folder.Agent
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
	switch {
	case p.Agent != "" && p.Archived:
		return "with " + dashes + "agent " + plain.Line(p.Agent) + " and " + dashes + "archived"
	case p.Agent != "":
		return "with " + dashes + "agent " + plain.Line(p.Agent)
	case p.Archived:
		return "with " + dashes + "archived"
	}
	return "without " + dashes + "type"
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
