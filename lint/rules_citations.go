package lint

func citationRules() []*Rule { return nil }
