package lint

import (
	"fmt"
	"slices"
)

// unusedSilencer is run by the engine itself, once the other rules are done.
var unusedSilencer = Rule{
	Name:     "unused-silencer",
	Severity: Warning,
	On:       Everything,
	Summary:  "A `lint-ignore` silences nothing",
	Explanation: "A silencer that has outlived its finding would hide the next real one in the same place. " +
		"Remove it, or correct the rule's name.\n\n" +
		"It is not reported while its rule is off or could not run, nor for `stale-date`, " +
		"where it says that a lesson never goes stale.",
}

func (l *linter) unusedSilencers(idle []silencer, unchecked []Unchecked) []Finding {
	if l.severities[unusedSilencer.Name] == 0 {
		return nil
	}
	var findings []Finding
	for _, s := range idle {
		f := Finding{Rule: unusedSilencer.Name, Start: s.Start, End: s.End, Target: s.rule, Help: "remove it"}
		skipped := slices.ContainsFunc(unchecked, func(u Unchecked) bool { return s.rule == "" || u.Rule == s.rule })
		switch _, unknown := Find(s.rule); {
		case s.rule != "" && unknown != nil:
			f.Message, f.Help = unknown.Error(), "correct the name, or remove it"
		case skipped, s.rule == staleDate.Name, s.rule == unusedSilencer.Name:
			continue
		case s.rule == "" && len(l.Rules) == 0:
			f.Message = "there is no finding here to silence"
		case l.severities[s.rule] != 0:
			f.Message = fmt.Sprintf("there is no %s finding here to silence", s.rule)
		default:
			continue
		}
		findings = append(findings, f)
	}
	return findings
}
