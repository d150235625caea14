package lint

func guardRules() []*Rule { return []*Rule{&ruleExamples} }
