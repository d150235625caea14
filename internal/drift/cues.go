package drift

import (
	"slices"
	"strings"

	"memo/internal/vocabulary"
)

// A cue is a set of English words, separated by white space, that plays one part in a
// sentence about work. Words that name a subject belong in the vocabulary instead.
type cue string

// has reports whether a folded word or one of its base forms is in the set.
func (c cue) has(word string) bool {
	forms := vocabulary.BaseForms(word)
	for member := range strings.FieldsSeq(string(c)) {
		if slices.Contains(forms, member) {
			return true
		}
	}
	return false
}

// Verbs.
const (
	creating cue = `add build built create implement introduce design develop integrate prototype make set write
		launch offer draft scaffold install adopt bring pull`
	sweeping cue = `rewrite rewrote reimplement redesign overhaul revamp rebuild rework restructure rearchitect
		reorganize reorganise migrate port convert switch swap replace upgrade modernize modernise refactor rebrand`
	remaking cue = `redesign overhaul revamp rebrand rearchitect`
	altering cue = `change touch modify modification edit alter update rename remove drop delete move split merge extend
		break tweak adjust bump restyle patch expose use work raise lower increase disable skip show display put insert hide`
	inspecting cue = `read check verify confirm ensure review inspect look investigate examine study research explore
		search grep find list run rerun test measure profile benchmark compare trace reproduce debug analyze analyse
		audit document note ask understand count watch monitor revert undo`
	repairing cue = `fix resolve debug diagnose investigate repair stop prevent eliminate reduce cut speed optimize
		optimise upgrade refactor stabilize stabilise patch find track`

	changing = creating + " " + sweeping + " " + altering
	verbs    = changing + " " + inspecting + " " + repairing
)

// Other parts of a sentence.
const (
	// preamble may come before the verb: "now let me quickly start adding".
	preamble cue = `let go now next first start begin continue keep try quickly finally want need plan time currently still`
	// breadth turns a change into a campaign.
	breadth cue = `whole entire every all across everywhere throughout codebase scratch company`
	// novelty marks something that the product did not offer before.
	novelty  cue = `feature support option ability mode integration system dashboard page screen tool generic`
	audience cue = `user customer people admin visitor member client team everyone`
	// aside is how people own up to a detour.
	aside cue = `unrelated tangent bonus fun someday curiosity hobby speculative sidetrack`

	// place leads to where a change is made, and purpose to why or with what.
	place   cue = `to in on into onto of across at inside`
	purpose cue = `so for because that which without instead before after until when while against using from by with if via`

	negation  cue = `no not dont never without avoid cannot cant mustnt shouldnt doesnt wont zero`
	constancy cue = `unchanged untouched unmodified unaffected intact frozen alone same identical compatible stable`
	linking   cue = `must stay remain keep kept leave left exactly backward fully entirely completely strictly`

	// filler says nothing of a subject, so sharing it with the task proves nothing.
	filler cue = `new old existing current code codebase file function method class module helper logic app application
		project system feature support user data issue bug problem thing stuff part step task way bit small few minor
		one two first last next other more less up out off down over under per each only get got need now still
		clean cleanup tidy finish continue remaining rest progress done back again case value name number time
		implementation approach solution correct correctly properly simple basic initial main handle rewrite let
		script variable type error failure fail pass result output input quick idea todo detail`

	unspecific = filler + " " + verbs + " " + breadth + " " + purpose + " " + place + " " + linking + " " + negation
)

// asidePhrases are to [aside] what takes more than a word.
const asidePhrases = `while im here|while i am here|while here|while in there|while im in|while i am in|while at it|while im at it|while were at it|while i am at it|by the way|nice to have|
just in case|in case we|future proof|for the future|might need|may need|side project|on the side|for later`
