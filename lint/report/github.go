package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"memo/internal/plain"
	"memo/lint"
)

// GitHub writes workflow commands, which GitHub Actions shows as annotations
// on the lines of a pull request.
func GitHub(w io.Writer, r *lint.Report) error {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")

	out := bufio.NewWriter(w)
	for i := range r.Findings {
		f := &r.Findings[i]
		level := f.Severity.String()
		if f.Severity == lint.Info {
			level = "notice"
		}
		fmt.Fprintf(out, "::%s file=%s,line=%d,col=%d,title=memo %s::%s\n",
			level, property.Replace(plain.Line(f.Path)), f.Line, f.Column, f.Rule, message.Replace(advice(f)))
	}
	for _, skipped := range r.Unchecked {
		fmt.Fprintf(out, "::warning title=memo %s::not checked: %s\n", skipped.Rule, message.Replace(skipped.Reason))
	}
	return out.Flush()
}
