package lint

// proseRules lists the rules on what a lesson says and where it is kept.
func proseRules() []*Rule {
	return []*Rule{
		&secretRule, &hiddenText, &similarRule, &statusNote, &restatesInstructions, &contradiction,
		&vagueHook, &appendedCorrection, &longLesson, &missingProvenance, &unwrittenLink, &misplacedStore,
	}
}
