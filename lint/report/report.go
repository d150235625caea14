// Package report writes lint findings for people, programs and code hosts.
//
// The engine has masked secrets and removed control characters in all of a
// finding but its paths, which must stay usable. Reporters see to those.
package report

import (
	"io"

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
