package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"strings"

	"memo/internal/plain"
	"memo/lint"
)

// longestDescription keeps a rule's description within the 1,024 characters that GitHub allows.
const longestDescription = 1000

// SARIF writes the report in SARIF 2.1.0, which code scanning services read.
// version is memo's own.
func SARIF(w io.Writer, r *lint.Report, version string) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "memo", Version: version}
	for _, rule := range lint.Rules() {
		described := sarifRule{
			ID:               rule.Name,
			ShortDescription: sarifText{Text: rule.Summary},
			FullDescription:  sarifText{Text: plain.Cut(rule.Explanation, longestDescription)},
			Help:             sarifText{Text: rule.Explanation, Markdown: rule.Explanation},
		}
		described.DefaultConfiguration.Level = level(rule.Severity, "note")
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, described)
	}
	repeats := map[string]int{}
	for i := range r.Findings {
		f := &r.Findings[i]
		// The fingerprint has no position in it, so that an alert outlasts edits around it.
		digest := fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join([]string{f.Rule, f.Path, f.Target, f.Excerpt.Fault}, "\x00"))))
		repeats[digest]++
		result := newSarifResult(f)
		result.Fingerprints.Line = fmt.Sprintf("%s:%d", digest, repeats[digest])
		run.Results = append(run.Results, result)
	}
	invocation := sarifInvocation{ExecutionSuccessful: true}
	for _, skipped := range r.Unchecked {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{
			Level:   "warning",
			Message: sarifText{Text: skipped.Rule + " not checked: " + skipped.Reason},
		})
	}
	run.Invocations = []sarifInvocation{invocation}
	return encode(w, sarifLog{
		Schema:  "https://json.schemastore.org/sarif-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	})
}

func newSarifResult(f *lint.Finding) sarifResult {
	result := sarifResult{
		RuleID:    f.Rule,
		Level:     level(f.Severity, "note"),
		Message:   sarifText{Text: advice(f)},
		Locations: []sarifLocation{newSarifLocation(f.Path, sarifRegion{f.Line, f.Column, f.EndLine, f.EndColumn})},
	}
	for i, related := range f.Related {
		location := newSarifLocation(related.Path, sarifRegion{StartLine: related.Line})
		location.ID, location.Message = i+1, &sarifText{Text: cmp.Or(related.Note, related.Path)}
		result.RelatedLocations = append(result.RelatedLocations, location)
	}
	return result
}

// newSarifLocation gives a region at least one character, since GitHub requires all four of its bounds.
func newSarifLocation(path string, r sarifRegion) sarifLocation {
	r.StartLine, r.StartColumn = max(r.StartLine, 1), max(r.StartColumn, 1)
	if r.EndLine <= r.StartLine {
		r.EndLine, r.EndColumn = r.StartLine, max(r.EndColumn, r.StartColumn+1)
	}
	var location sarifLocation
	location.Physical.Artifact.URI = (&url.URL{Path: path}).String()
	location.Physical.Region = r
	return location
}

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	ColumnKind  string            `json:"columnKind"`
	Results     []sarifResult     `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version,omitempty"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID                   string    `json:"id"`
	ShortDescription     sarifText `json:"shortDescription"`
	FullDescription      sarifText `json:"fullDescription"`
	Help                 sarifText `json:"help"`
	DefaultConfiguration struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifInvocation struct {
	ExecutionSuccessful bool                `json:"executionSuccessful"`
	Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifResult struct {
	RuleID           string          `json:"ruleId"`
	Level            string          `json:"level"`
	Message          sarifText       `json:"message"`
	Locations        []sarifLocation `json:"locations"`
	RelatedLocations []sarifLocation `json:"relatedLocations,omitempty"`
	Fingerprints     struct {
		Line string `json:"primaryLocationLineHash"`
	} `json:"partialFingerprints"`
}

type sarifLocation struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
	Message *sarifText `json:"message,omitempty"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

type sarifText struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitempty"`
}
