package lint

func guardRules() []*Rule { return nil }
