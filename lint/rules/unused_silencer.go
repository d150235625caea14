package rules

import "memo/lint/analysis"

// UnusedSilencer has neither a Check nor a Judge: the engine reports it once the other rules are done.
var UnusedSilencer = analysis.Rule{
	Name:     "unused-silencer",
	Severity: analysis.Warning,
	On:       analysis.Everything,
	Summary:  "A `lint-ignore` silences nothing",
	Explanation: "A silencer that has outlived its finding would hide the next real one in the same place. " +
		"Remove it, or correct the rule's name.\n\n" +
		"It is not reported while its rule is off or could not run, nor for `stale-date`, " +
		"where it says that a lesson never goes stale.",
}
