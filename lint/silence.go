package lint

import (
	"fmt"
	"slices"

	"memo/lint/rules"
	"memo/memory"
)

// silence drops the findings that are silenced, and returns the silencers that dropped none.
func silence(findings []Finding, silencers []memory.Silencer) (kept []Finding, idle []memory.Silencer) {
	used := make([]bool, len(silencers))
	kept = slices.DeleteFunc(findings, func(f Finding) (silenced bool) {
		for i, s := range silencers {
			if s.Silences(f.Rule, f.Line) {
				used[i], silenced = true, true
			}
		}
		return silenced
	})
	for i, s := range silencers {
		if !used[i] {
			idle = append(idle, s)
		}
	}
	return kept, idle
}

// unusedSilencers reports the idle silencers, but for those whose rule had no chance to find anything.
func (l *linter) unusedSilencers(idle []memory.Silencer, unchecked []Unchecked) []Finding {
	if l.severities[rules.UnusedSilencer.Name] == 0 {
		return nil
	}
	var findings []Finding
	for _, s := range idle {
		f := Finding{Rule: rules.UnusedSilencer.Name, Start: s.Start, End: s.End, Target: s.Rule, Help: "remove it"}
		skipped := slices.ContainsFunc(unchecked, func(u Unchecked) bool { return s.Rule == "" || u.Rule == s.Rule })
		switch _, unknown := find(l.all, s.Rule); {
		case unknown != nil && isForeign(s.Rule):
			continue
		case s.Rule != "" && unknown != nil:
			f.Message, f.Help = unknown.Error(), "correct the name, or remove it"
		case skipped, s.Rule == rules.StaleDate.Name, s.Rule == rules.UnusedSilencer.Name:
			continue
		case s.Rule == "" && len(l.Rules) == 0:
			f.Message = "there is no finding here to silence"
		case l.severities[s.Rule] != 0:
			f.Message = fmt.Sprintf("there is no %s finding here to silence", s.Rule)
		default:
			continue
		}
		findings = append(findings, f)
	}
	return findings
}
