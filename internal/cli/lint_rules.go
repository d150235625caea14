package cli

import (
	"github.com/spf13/cobra"

	"memo/lint"
)

// describeRules answers --rules and --explain, which need no store.
func (a *app) describeRules(flags lintFlags) error {
	if flags.listRules {
		return a.report(map[string][]*lint.Rule{"rules": lint.Rules()}, func() {
			for _, rule := range lint.Rules() {
				a.printf("%-22s %-8s %s\n", rule.Name, rule.Severity.String(), rule.Summary)
			}
		})
	}
	rule, err := lint.Find(flags.explain)
	return a.finish(rule, err, func() {
		a.printf("%s (%s): %s.\n\n%s\n", a.paint(bold, rule.Name), rule.Severity.String(), rule.Summary, lines(rule.Explanation))
	})
}

func completeRules(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, rule := range lint.Rules() {
		names = append(names, cobra.CompletionWithDesc(rule.Name, rule.Summary))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
