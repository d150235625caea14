package lint

import (
	"fmt"
	"strings"

	"memo/memory"
	"memo/memory/settings"
)

// Rules returns every rule, by name.
func Rules() []*Rule {
	return []*Rule{
		&appendedCorrection, &badDate, &conflictMarker, &contradiction, &danglingEntry, &deadPath, &deadSymbol,
		&duplicate, &duplicateEntry, &frontmatter, &hiddenText, &indexSize, &longLesson, &misplacedStore,
		&missingProvenance, &relativeDate, &restatesInstructions, &ruleExamples, &secretRule, &similarRule, &staleDate,
		&statusNote, &unindexed, &unreadable, &unusedSilencer, &unwrittenLink, &vagueHook, &wordCap,
	}
}

// Find returns the rule with this name, or an error that suggests near ones.
func Find(name string) (*Rule, error) {
	var names []string
	for _, rule := range Rules() {
		if rule.Name == memory.Slug(name) {
			return rule, nil
		}
		names = append(names, rule.Name)
	}
	if near := memory.Near(name, names); len(near) > 0 {
		return nil, fmt.Errorf("there is no rule %q; did you mean %s?", name, strings.Join(near, " or "))
	}
	return nil, fmt.Errorf("there is no rule %q; memo lint --rules lists them", name)
}

// chooseRules returns the severity of each rule that is to run.
func chooseRules(changed settings.Lint, only []string) (map[string]Severity, error) {
	severities := map[string]Severity{}
	for _, rule := range Rules() {
		severities[rule.Name] = rule.Severity
	}
	for _, setting := range changed {
		var severity Severity
		rule, err := Find(setting.Rule)
		if err == nil {
			err = severity.UnmarshalText([]byte(setting.Severity))
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", memory.SettingsName, setting.Line, err)
		}
		if severities[rule.Name] = severity; severity == Off {
			delete(severities, rule.Name)
		}
	}
	if len(only) == 0 {
		return severities, nil
	}
	chosen := map[string]Severity{}
	for _, name := range only {
		rule, err := Find(name)
		if err != nil {
			return nil, err
		}
		if chosen[rule.Name] = rule.Severity; severities[rule.Name] != 0 {
			chosen[rule.Name] = severities[rule.Name]
		}
	}
	return chosen, nil
}
