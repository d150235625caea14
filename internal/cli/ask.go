package cli

import (
	"bufio"
	"strings"
)

// confirm asks whether to go ahead with what has just been shown. Where nobody is
// there to answer, it says how to go ahead without being asked.
func (a *app) confirm() bool {
	if !a.interactive() {
		a.notef("Nothing was changed; pass --yes to go ahead.\n")
		return false
	}
	a.notef("Go ahead? [y/N] ")
	answer, _ := bufio.NewReader(a.Stdin).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
