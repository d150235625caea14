// Package templates holds the texts that memo hands out: the outline of each type
// of lesson, and the protocol and skill that teach an agent to keep memory.
package templates

import "embed"

//go:embed lessons/*.md
var lessons embed.FS

// Lesson returns the body that a new lesson of this type starts from in an editor.
// Its comments are prompts for the writer. An unknown type gets a gotcha's.
func Lesson(lessonType string) string {
	body, err := lessons.ReadFile("lessons/" + lessonType + ".md")
	if err != nil {
		return Lesson("gotcha")
	}
	return string(body)
}
