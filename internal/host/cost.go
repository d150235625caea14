package host

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"memo/internal/cache"
	"memo/internal/plain"
	"memo/memory"
	"memo/memory/serve"
)

// A Cost is the tokens that hooks put into a conversation.
type Cost struct {
	Start   int `json:"start"`   // what the main agent would be sent now
	Typical int `json:"typical"` // in all
	// Measured is the number of recent conversations of which Typical is the median; 0 if it is an estimate.
	Measured int `json:"measured"`
	Budget   int `json:"budget"`
}

const (
	// fewestMeasured conversations say more than the estimate does.
	fewestMeasured = 3
	// The replayed conversations of docs/agents.md were sent about this many lessons, of this many tokens.
	usualLessons, usualLessonTokens = 6, 140
)

// TypicalCost returns what hooks have lately put into this work tree's conversations, or
// failing that, what they are likely to.
func TypicalCost(ctx context.Context, store *memory.Store) Cost {
	cost, out := Cost{Budget: store.Settings.Hooks.Tokens()}, &frame{}
	page, _ := overview(ctx, store, serve.RecallRequest{}, cost.Budget, out.room())
	if text, _ := withPinnedText(store, page, cost.Budget, out.room()); text != "" {
		cost.Start = plain.Tokens(plain.FrameOpen + notesHeading + text + plain.FrameClose)
	}
	if spent := spentLately(store); len(spent) >= fewestMeasured {
		slices.Sort(spent)
		cost.Typical, cost.Measured = spent[len(spent)/2], len(spent)
		return cost
	}
	lessons := 0
	for range memory.Lessons(store.Scan().Active()) {
		lessons++
	}
	// A conversation touches few of a small store's subjects.
	cost.Typical = min(cost.Budget, cost.Start+min(usualLessons, (lessons+4)/5)*usualLessonTokens)
	return cost
}

// spentLately returns the tokens of each conversation that is still kept and was sent any.
func spentLately(store *memory.Store) (spent []int) {
	dir := cache.Of(store).Path()
	if dir == "" {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(dir, conversationsFolder))
	for _, entry := range entries {
		c := conversation{path: filepath.Join(dir, conversationsFolder, entry.Name())}
		if c.read(); c.spent() > 0 {
			spent = append(spent, c.spent())
		}
	}
	return spent
}

func (c Cost) String() string {
	basis := "estimated"
	if c.Measured > 0 {
		basis = fmt.Sprintf("median of %d", c.Measured)
	}
	return fmt.Sprintf("about %d tokens (%s), %d at the start; budget %d", c.Typical, basis, c.Start, c.Budget)
}
