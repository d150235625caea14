package guard

import (
	"cmp"
	"slices"

	"memo/internal/vocabulary"
)

// role is what a word does to the words around it.
type role uint8

const (
	subjectMatter role = iota
	negates            // never X
	lacks              // no X: to the end of the noun phrase
	removes            // drop X
	replaces           // replace X with Y
	converts           // port X to Y
	moves              // move X from A to B
	adopts             // use X
	places             // put X in Y: says little beyond "do"
	discusses          // document X
	wonders            // whether X
	dates              // the legacy X
	dismisses          // X was ruled out
	links              // X for Y
	joins              // X and Y
	divides            // X, but Y
	fills              // no meaning of its own
)

// roleOf classes a folded word or phrase in any of its regular inflections.
func roleOf(word string) role {
	role := particleRole(word)
	for _, form := range vocabulary.BaseForms(word) {
		role = cmp.Or(role, verbRole(form))
	}
	return role
}

func verbRole(base string) role {
	switch base {
	case "stop", "cease", "quit", "refuse", "forbid", "ban", "disallow", "prohibit", "reject", "deny", "discourage", "guard against":
		return negates
	case "remove", "avoid", "delete", "drop", "retire", "ditch", "uninstall", "strip", "decommission", "disable", "deactivate",
		"eliminate", "abandon", "scrap", "deprecate", "purge", "erase", "rip", "rid", "revert", "undo", "close", "block", "prevent",
		"skip", "bypass", "omit", "kill", "sunset", "exclude", "revoke", "discard", "wipe", "clear", "cancel", "unset", "discontinue", "clean up",
		"turn off", "switch off", "shut down", "tear down", "phase out":
		return removes
	case "replace", "swap", "trade", "exchange":
		return replaces
	case "convert", "port", "rewrite", "rewrote", "reimplement", "migrate":
		return converts
	case "move", "switch", "change", "upgrade", "downgrade", "transition", "shift":
		return moves
	case "use", "adopt", "add", "introduce", "install", "enable", "turn on", "switch on", "set up", "stand up", "spin up", "bring in",
		"pull in", "go with", "choose", "pick", "try", "import", "integrate":
		return adopts
	case "put", "keep", "kept", "store", "save", "persist", "hold", "make", "made", "run", "ran", "do", "have", "let", "set", "get",
		"create", "build", "built", "write", "wrote", "implement", "host", "ship", "allow", "represent", "send", "sent", "turn":
		return places
	case "document", "explain", "describe", "note", "mention", "compare", "investigate", "research", "summarise", "summarize",
		"audit", "grep", "benchmark", "evaluate", "assess", "study", "review", "look into", "list", "read about", "read up",
		"tell", "reply", "discuss":
		return discusses
	}
	return subjectMatter
}

func particleRole(word string) role {
	switch word {
	case "not", "never", "dont", "doesnt", "didnt", "wont", "cant", "cannot", "shouldnt", "mustnt", "wouldnt", "isnt", "arent",
		"neither", "nor", "without", "instead of", "rather than", "no longer", "as opposed to", "in place of", "away from", "out of":
		return negates
	case "no", "non":
		return lacks
	case "why", "whether", "explaining", "saying", "stating", "adr", "faq":
		return wonders
	case "old", "legacy", "leftover", "stray", "unused", "obsolete":
		return dates
	case "rejected", "turned down", "ruled out", "decided against", "vetoed", "off the table", "bad idea", "overkill":
		return dismisses
	case "for", "in", "on", "at", "to", "into", "onto", "from", "with", "by", "as", "via", "over", "through", "using", "against",
		"between", "during", "before", "after", "across", "per", "every", "each", "behind", "inside", "within", "under", "off",
		"while", "when", "whenever", "in favour of", "in favor of":
		return links
	case "and", "or", "plus":
		return joins
	case "but", "then", "so", "because", "since", "if", "unless", "until", "although", "though", "which", "instead", "ill", "lets", "why not":
		return divides
	case "all", "new", "own", "up", "out", "down", "back", "now", "again", "only", "well", "id", "im", "ive", "thing", "whole", "entire",
		"first", "next", "maybe", "perhaps", "simply", "really", "need", "want", "think", "suggest", "propose", "plan", "going":
		return fills
	}
	return subjectMatter
}

// alikeLinks reports whether two prepositions answer the same question: where, how or when.
func alikeLinks(a, b string) bool {
	for _, family := range [...][]string{
		{"in", "inside", "within", "on", "at", "to", "into", "onto"},
		{"with", "by", "via", "through", "over", "using", "from", "as"},
		{"before", "after", "during", "when", "whenever", "while", "at"},
	} {
		if slices.Contains(family, a) && slices.Contains(family, b) {
			return true
		}
	}
	return a == b
}

func oneOf(word string, candidates ...string) bool {
	return slices.Contains(candidates, word)
}
