package lint

func proseRules() []*Rule { return nil }
