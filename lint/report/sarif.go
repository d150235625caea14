package report

import (
	"io"
	"net/url"

	"memo/lint"
)

// SARIF writes the report in SARIF 2.1.0, which code scanning services read.
// version is memo's own.
func SARIF(w io.Writer, r *lint.Report, version string) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "memo", Version: version}
	for _, rule := range lint.Rules() {
		described := sarifRule{
			ID:               rule.Name,
			ShortDescription: sarifText{Text: rule.Summary},
			Help:             sarifText{Text: rule.Explanation, Markdown: rule.Explanation},
		}
		described.DefaultConfiguration.Level = level(rule.Severity, "note")
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, described)
	}
	for i := range r.Findings {
		run.Results = append(run.Results, newSarifResult(&r.Findings[i]))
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
		Locations: []sarifLocation{newSarifLocation(f.Path, f.Line, f.Column)},
	}
	for i, related := range f.Related {
		location := newSarifLocation(related.Path, related.Line, 1)
		location.ID, location.Message = i+1, &sarifText{Text: related.Note}
		result.RelatedLocations = append(result.RelatedLocations, location)
	}
	return result
}

func newSarifLocation(path string, line, column int) sarifLocation {
	var location sarifLocation
	location.Physical.Artifact.URI = (&url.URL{Path: path}).String()
	location.Physical.Region.StartLine = line
	location.Physical.Region.StartColumn = column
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
}

type sarifLocation struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine   int `json:"startLine"`
			StartColumn int `json:"startColumn"`
		} `json:"region"`
	} `json:"physicalLocation"`
	Message *sarifText `json:"message,omitempty"`
}

type sarifText struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitempty"`
}
