package rules

import (
	"testing"
)

func TestRelativeDates(t *testing.T) {
	for text, want := range map[string]string{
		"The job failed yesterday.":                            "yesterday",
		"Yesterday's build was the last good one.":             "Yesterday",
		"It broke in yesterday's build.":                       "yesterday",
		"We migrate **next Tuesday**, all being well.":         "next Tuesday",
		"It was removed three weeks ago.":                      "three weeks ago",
		"The freeze ends this\nweek.":                          "this\nweek",
		"---\ndescription: \"Broken since last night\"\n---\n": "last night",

		"A cold cache serves yesterday's prices.":      "",
		"Today the API has no paging.":                 "",
		"Invoices for the last month are held back.":   "",
		"It failed yesterday (2026-03-04).":            "",
		`The filter is labelled "last week".`:          "",
		"Pass `--since yesterday` to git.":             "",
		"See reports/last-week.csv and next_month.":    "",
		"Rows written more than 30 days ago are gone.": "",
		"That one came last. Week numbers start at 1.": "",
		"> We will ship tomorrow.":                     "",
		"```\ngit log --since=yesterday\n```":          "",
	} {
		got := ""
		for _, f := range check(&relativeDate, "a.md", text) {
			got += f.Target
		}
		if got != want {
			t.Errorf("%q: found %q, want %q", text, got, want)
		}
	}
}
