package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memo/lint/rules"
	"memo/memory"
	"memo/memory/settings"
	"memo/memory/stamp"
)

// Rules returns the built-in rules, by name.
func Rules() []*Rule { return rules.All() }

// Find returns the built-in rule with this name, or an error that suggests near ones.
func Find(name string) (*Rule, error) { return find(Rules(), name) }

func find(among []*Rule, name string) (*Rule, error) {
	var names []string
	for _, rule := range among {
		if rule.Name == memory.RuleName(name) {
			return rule, nil
		}
		names = append(names, rule.Name)
	}
	if near := memory.Near(name, names); len(near) > 0 {
		return nil, fmt.Errorf("there is no rule %q; did you mean %s?", name, strings.Join(near, " or "))
	}
	return nil, fmt.Errorf("there is no rule %q; memo lint --rules lists them", name)
}

// isForeign reports whether a name has a prefix, and so may be that of another program's rule.
func isForeign(name string) bool { return strings.Contains(name, "/") }

// CheckSettings returns the error that [Run] would, for settings that name an unknown rule.
func CheckSettings(s *settings.Settings) error {
	_, err := severities(Rules(), s)
	return err
}

// severities returns the severity of each rule that the settings leave on.
func severities(all []*Rule, s *settings.Settings) (map[string]Severity, error) {
	on := map[string]Severity{}
	for _, rule := range all {
		on[rule.Name] = rule.Severity
	}
	for _, setting := range s.Lint {
		var severity Severity
		rule, err := find(all, setting.Rule)
		if err == nil {
			err = severity.UnmarshalText([]byte(setting.Severity))
		} else if isForeign(setting.Rule) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", memory.SettingsName, setting.Line, err)
		}
		if on[rule.Name] = severity; severity == Off {
			delete(on, rule.Name)
		}
	}
	return on, nil
}

// chooseRules works out which rules there are, and the severity of each that is to run.
func (l *linter) chooseRules() (err error) {
	l.all, l.version = Rules(), stamp.Empty
	for _, rule := range l.Extra {
		if err := l.addRule(rule); err != nil {
			return err
		}
	}
	if l.severities, err = severities(l.all, l.store.Settings); err != nil {
		return err
	}
	if l.Since == "" {
		delete(l.severities, rules.NewBinding.Name)
	}
	chosen := map[string]Severity{}
	for _, name := range l.Rules {
		rule, err := find(l.all, name)
		if err != nil {
			return err
		}
		chosen[rule.Name] = cmp.Or(l.severities[rule.Name], rule.Severity)
	}
	if len(chosen) > 0 {
		l.severities = chosen
	}
	return nil
}

func (l *linter) addRule(rule *Rule) error {
	switch {
	case rule.Name == "" || rule.Name != memory.RuleName(rule.Name):
		return fmt.Errorf("the rule %q needs a name of lower-case words with hyphens, such as acme/no-ticket", rule.Name)
	case slices.ContainsFunc(l.all, func(other *Rule) bool { return other.Name == rule.Name }):
		return fmt.Errorf("there are two rules called %s", rule.Name)
	case rule.Severity < Info || rule.On == 0 || rule.Check == nil && rule.Judge == nil:
		return fmt.Errorf("the rule %s needs a Severity, the kinds of document that it is On, and a Check or a Judge", rule.Name)
	case rule.Version == "":
		l.version = stamp.Unsettled
	}
	l.all, l.version = append(l.all, rule), l.version.WithText(rule.Name).WithText(rule.Version).WithText(rule.Severity.String())
	return nil
}
