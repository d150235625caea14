package shell

import "mvdan.cc/sh/v3/syntax"

// Quote returns text as one word of a command line that is given as advice.
func Quote(text string) string {
	quoted, err := syntax.Quote(text, syntax.LangPOSIX)
	if err != nil {
		return "NAME"
	}
	return quoted
}
