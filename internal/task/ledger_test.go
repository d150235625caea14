package task

import (
	"slices"
	"testing"
)

func TestAResumedAgentCountsOnceWithItsFindings(t *testing.T) {
	run := func(role, agent, tokens string) Event {
		return newEntry("run", role).with("tokens", tokens).with("agent", agent)
	}
	got := runsIn([]Event{
		newEntry("finding", "reviewer").with("refuted", "1"), // before its run has ended
		run("reviewer", "a", "100"),
		run("implementer", "", "7"),
		run("implementer", "", "8"),
		newEntry("finding", "").with("changed", "1"),
		run("reviewer", "a", "250"),
	})
	want := []AgentRun{{"reviewer", 250, 1, 1, "a"}, {Role: "implementer", Tokens: 7}, {Role: "implementer", Tokens: 8}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
