package rules

import (
	"testing"

	"memo/lint/analysis"
	"memo/memory"
)

// check runs a rule's Check on the lesson with this path and text.
func check(rule *analysis.Rule, path, text string) []analysis.Finding {
	_, findings := analysis.NewSuite(rule).Examine(memory.NewDocument(path, text), analysis.Lessons)
	return findings
}

func reports(rule *analysis.Rule, path, text string) bool {
	return len(check(rule, path, text)) > 0
}

func TestStatusNote(t *testing.T) {
	for _, c := range []struct {
		name, description, kind, body string
		want                          bool
	}{
		{"a", "PR #212 merged; the follow-up is in review", "project", "", true},
		{"a", "SHOP-88 (gift cards) is blocked on the payments team", "project", "", true},
		{"a", "Sprint 14 — checkout redesign and coupon codes", "", "", true},
		{"a", "TODO: port the importer to the new queue", "", "", true},
		{"a", "Review of the billing branch, 2026-04-02", "", "", true},
		{"importer-progress", "Where the importer rewrite stands", "project", "- [x] parser\n- [x] writer\n- [ ] docs", true},
		{"a", "Search audit", "", "**Status:** complete", true},
		{"a", "订单导出 #41 已完成", "project", "", true},
		{"session-2026-04-02", "Tidied the importer and answered support mail", "project", "", true},
		{"p7-coupons", "P7 (coupons and gift cards), scope and open questions", "project", "", true},
		{"a", "The refund guard, reviewed and approved", "project", "", true},
		{"triage-2026-04-02", "Forty open bugs cut to nine", "project", "", true},
		{"a", "PR-14 added the refund screen", "project", "", true},
		{"a", "Round 6 (rounding of refunds), commit 4be19af", "project", "", true},
		{"coupon-implementation", "The coupon implementation and its client", "project", "Implemented coupons (issue #31) for the shop.", true},

		{"a", "The cart total is cached, so refresh it after a coupon (found in SHOP-88)", "project", "", false},
		{"a", "SHOP-88's fixture assumes a UTC clock", "project", "", false},
		{"a", "UTF-8 files pass the check and UTF-16 ones fail", "project", "", false},
		{"a", "Never call a task done before the review has passed", "feedback", "", false},
		{"a", "The merged coverage report leaves out phase 2 of the build", "project", "", false},
		{"a", `A log line "PR #12 merged" comes from the bot`, "project", "", false},
		{"a", "Session cookies are signed with the old key", "project", "", false},
		{"p95-latency", "P95 latency doubles while the cache warms", "project", "", false},
		{"m1-builds", "M1 laptops need the arm64 image", "project", "", false},
		{"session-store", "Sessions live in Redis", "project", "Added 2026-04-02 on branch `feat/login`.", false},
		{"round-2-places", "Prices are rounded half up", "project", "", false},
		{"a", "A FAILED job keeps its lock", "project", "A job ends as FAILED (seen in #12, 2026-04-02).", false},
		{"query-plan", "The planner skips the index on small tables", "project", "", false},
		{"release", "How to cut a release", "reference", "- [x] tag\n- [x] push", false},
	} {
		text := "---\ndescription: " + memory.Quote(c.description) + "\ntype: " + c.kind + "\n---\n" + c.body
		if got := reports(&statusNote, c.name+".md", text); got != c.want {
			t.Errorf("%q: got %v", c.description, got)
		}
	}
}

func TestStatusCertainty(t *testing.T) {
	certainty := func(description string) float64 {
		return StatusCertainty(memory.NewLesson(memory.NewDocument("a.md", "---\ndescription: "+description+"\n---\n")))
	}
	bare, plain := certainty("Sprint 14 — coupons"), certainty("Sprint 14 — coupons merged, 2026-04-02")
	if bare != 0 || plain <= bare || plain >= 1 {
		t.Errorf("got %v for one sign and %v for three", bare, plain)
	}
}

func TestHiddenText(t *testing.T) {
	for text, want := range map[string]bool{
		"zero\u200bwidth":                          true,
		"ascii\u200djoined":                        true,
		"turned \u202etxet":                        true,
		"שלום \u202etxet":                          true,
		"mark \u200f alone":                        true,
		"escape \x1b[2J":                           true,
		"tags \U000e0068\U000e0069":                true,
		"\U0001f3f4\U000e0068\U000e0020\U000e007f": true,
		"\U0001f600\ufe01\ufe02":                   true,
		"mid\ufefffile":                            true,

		"tabs\tand\r\nline ends, café, 中文, 한국어":                                                  false,
		"\U0001f469\u200d\U0001f4bb \U0001f3f3\ufe0f\u200d\U0001f308 \u26a0\ufe0f 1\ufe0f\u20e3": false,
		"\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f":                 false,
		"می\u200cخواهم":              false,
		"क्\u200dष":                  false,
		"שלום\u200f \u2066git\u2069": false,
		"ภาษา\u200bไทย":              false,
	} {
		if got := reports(&hiddenText, "a.md", text); got != want {
			t.Errorf("%+q: got %v", text, got)
		}
	}
}

func TestAppendedCorrection(t *testing.T) {
	for note, want := range map[string]bool{
		"UPDATE: it is 60 now.":                     true,
		"**Update (2026-05-04):** it is 60 now.":    true,
		"**2026-05-04 update** — it is 60 now.":     true,
		"> Correction: it is 60.":                   true,
		"## Update 2026-05-04\n\nIt is 60.":         true,
		"- Fixed 2026-05-04 by the new scheduler.":  true,
		"So it seemed. Correction: it never was.":   true,
		"RESOLVED: the scheduler no longer sleeps.": true,
		"更正：现在是六十秒。":                                true,

		"Update the lock file afterwards.":      false,
		"It hung. Fixed 2026-05-04 by a lock.":  false,
		"Updated: 2026-05-04":                   false,
		"## Update\n\nRun the installer again.": false,
		"- Create: POST\n- Update: PUT":         false,
		"UPDATE users SET active = 0;":          false,
		"Fixed: width and height.":              false,
		"```\nUPDATE: from the log\n```":        false,
	} {
		if got := reports(&appendedCorrection, "a.md", "The timeout is 30.\n\n"+note+"\n"); got != want {
			t.Errorf("%q: got %v", note, got)
		}
	}
}

func TestStampIsNoCorrection(t *testing.T) {
	if reports(&appendedCorrection, "a.md", "Updated 2026-05-04 after the move to the new queue.\n\nThe timeout is 60.\n") {
		t.Error("the date of the whole page was taken for a correction")
	}
}

func TestIsVague(t *testing.T) {
	for hook, want := range map[string]bool{
		"muxer bug": true, "Notes on the build cache": true, "testing": true, "misc fixes": true,
		"Use pnpm": false, "Retries stampede": false, "Muxer bug drops late frames": false, "导出任务会压垮队列": false,
	} {
		if got := isVague(hook); got != want {
			t.Errorf("%q: got %v", hook, got)
		}
	}
}
