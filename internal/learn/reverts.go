package learn

import (
	"context"
	"strings"

	"memo/internal/git"
	"memo/internal/plain"
	"memo/memory"
)

// recentCommits is how far back reverts are looked for.
const recentCommits = 5000

// A revert is a commit that took another back.
type revert struct {
	git.Message
	undone       string // the name of the other commit, if it says
	idea, reason string
}

// readReverts leaves out those that were themselves reverted. Without history there are none.
func readReverts(ctx context.Context, store *memory.Store) (standing []revert) {
	repo := git.Of(store)
	if repo == nil || repo.Head().Commit == "" {
		return nil
	}
	messages, err := repo.Messages(ctx, recentCommits)
	if err != nil {
		store.Warnf("reverts were not looked for: %v", err)
	}
	subjects, reapplied := map[string]string{}, map[string]bool{}
	for _, m := range messages {
		subjects[m.Name] = m.Subject
	}
	for _, m := range messages {
		r, isRevert := readRevert(m)
		if !isRevert || reapplied[m.Name] {
			continue
		}
		if subject := subjects[r.undone]; subject != "" {
			r.idea = subject
		}
		if reapplied[r.undone] = true; !saysRevert(r.idea) && !strings.HasPrefix(m.Subject, "Reapply ") {
			standing = append(standing, r)
		}
	}
	return standing
}

func saysRevert(subject string) bool {
	rest, found := strings.CutPrefix(strings.ToLower(subject), "revert")
	return found && rest != "" && strings.ContainsAny(rest[:1], " :(")
}

// readRevert takes for the reason all that git, the forge and trailers did not write.
func readRevert(m git.Message) (r revert, isRevert bool) {
	r = revert{Message: m, idea: m.Subject}
	_, after, named := strings.Cut(m.Body, "This reverts commit ")
	if !named && !saysRevert(m.Subject) {
		return r, false
	}
	r.undone = after[:len(after)-len(strings.TrimLeft(after, "0123456789abcdef"))]
	var reason []string
	if start, end := strings.IndexByte(m.Subject, '"'), strings.LastIndexByte(m.Subject, '"'); saysRevert(m.Subject) && start < end {
		r.idea = m.Subject[start+1 : end]
	} else if saysRevert(m.Subject) {
		_, r.idea, _ = strings.Cut(m.Subject, " ")
	} else {
		reason = append(reason, m.Subject)
	}
	for line := range strings.Lines(strings.Replace(m.Body, "This reverts commit "+r.undone, "", 1)) {
		line = strings.TrimLeft(strings.TrimSpace(line), "., ")
		key, _, _ := strings.Cut(line, ": ")
		isTrailer := key != line && strings.Contains(key, "-") && !strings.Contains(key, " ")
		if line != "" && !isTrailer && line != "reversing" && !strings.HasPrefix(line, "changes made to ") && !strings.HasPrefix(line, "Reverts ") {
			reason = append(reason, line)
		}
	}
	r.reason = strings.Join(reason, " ")
	return r, true
}

func reverts(undone []revert, known *knowledge) (found []Candidate) {
	for _, r := range undone {
		c := Candidate{ID: idOf(Revert, r.Subject+r.undone), Kind: Revert, Score: promising, Summary: plain.Line(excerpt(r.idea, longestSummary))}
		const shortName = 7
		c.Details = []string{"reverted by " + r.Name[:min(shortName, len(r.Name))] + " on " + r.Authored.Format("2006-01-02")}
		if r.reason == "" {
			c.Score, c.Details = promising-1, append(c.Details, "it gives no reason")
		} else {
			c.Details = append(c.Details, "reason: "+excerpt(r.reason, 2*longestSummary))
		}
		if known.hasRevert(c.ID, r.idea) {
			known.leaveOut(c)
		} else {
			found = append(found, c)
		}
	}
	return found
}
