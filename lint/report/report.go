// Package report writes lint findings for people, programs and code hosts.
//
// The engine has masked secrets and removed control characters in all of a
// finding but its paths, which must stay usable. Reporters see to those.
package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"memo/internal/plain"
	"memo/lint"
)

// JSON writes the report as one object. Its lists are never null.
func JSON(w io.Writer, r *lint.Report) error {
	whole := lint.Report{
		Findings:  append([]lint.Finding{}, r.Findings...),
		Unchecked: append([]lint.Unchecked{}, r.Unchecked...),
		Files:     r.Files,
	}
	for i := range whole.Findings {
		if whole.Findings[i].Related == nil {
			whole.Findings[i].Related = []lint.Related{}
		}
	}
	return encode(w, whole)
}

func encode[T any](w io.Writer, value T) error {
	data, err := plain.JSON(value)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// advice joins what is wrong with how to mend it, for formats that have room
// for one text only.
func advice(f *lint.Finding) string {
	if f.Help == "" {
		return f.Message
	}
	return f.Message + "\n" + f.Help
}

// level names a severity. The formats differ in their word for the lowest.
func level(severity lint.Severity, info string) string {
	if severity == lint.Info {
		return info
	}
	return severity.String()
}

// GitHub writes workflow commands, which GitHub Actions shows as annotations
// on the lines of a pull request.
func GitHub(w io.Writer, r *lint.Report) error {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")

	out := bufio.NewWriter(w)
	for i := range r.Findings {
		f := &r.Findings[i]
		fmt.Fprintf(out, "::%s file=%s,line=%d,col=%d,title=memo %s::%s\n",
			level(f.Severity, "notice"), property.Replace(plain.Line(f.Path)), f.Line, f.Column, f.Rule, message.Replace(advice(f)))
	}
	for _, skipped := range r.Unchecked {
		fmt.Fprintf(out, "::warning title=memo %s::not checked: %s\n", skipped.Rule, message.Replace(skipped.Reason))
	}
	return out.Flush()
}
