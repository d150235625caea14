package templates

import _ "embed" // for the texts below

// Protocol is the short set of rules for using memory that goes into an
// agent's instruction file.
//
//go:embed protocol.md
var Protocol string

// Skill is the longer guide that an agent loads on demand. It is the body of a
// SKILL.md, and follows [SkillFrontmatter].
//
//go:embed skill.md
var Skill string

// SkillFrontmatter names the skill and tells an agent when to load it. It uses
// only the keys that every host understands.
const SkillFrontmatter = `---
name: memo
description: Search, save, update and delete this repository's recorded lessons with memo. Use when asked to remember or forget something, after learning what the code does not show, when a lesson turns out to be wrong, or when memo reports a finding.
---
`
