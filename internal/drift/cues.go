package drift

import (
	"slices"
	"strings"

	"memo/internal/english"
)

// A cue is a set of English words, separated by white space, that plays one part in a
// sentence about work. Words that name a subject belong in the vocabulary instead.
type cue string

// has reports whether a folded word, or the verb of a phrase such as "set up", is a form of one in the set.
func (c cue) has(word string) bool {
	word, _, _ = strings.Cut(word, " ")
	for member := range strings.FieldsSeq(string(c)) {
		if strings.HasPrefix(word, member[:len(member)-1]) && slices.Contains(english.Forms(member), word) {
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
	preamble cue = `let go start begin continue keep try quickly finally want need plan time currently`
	// breadth turns a change into a campaign.
	breadth cue = `whole entire every all across everywhere throughout codebase scratch company`
	// novelty marks something that the product did not offer before.
	novelty  cue = `feature support option ability mode integration system dashboard page screen tool generic`
	audience cue = `user customer people admin visitor member client team everyone`

	// place leads to where a change is made, and purpose to why or with what.
	place   cue = `to in on into onto of across at inside`
	purpose cue = `for that without instead rather before after when while against using from by with via`

	constancy cue = `unchanged untouched unmodified unaffected intact frozen alone same identical compatible stable`
	linking   cue = `must stay remain keep kept leave left exactly backward fully entirely completely strictly`

	// filler says nothing of a subject, so sharing it with the task proves nothing.
	filler cue = `existing current code codebase file function method class module helper logic app application
		project system feature support user data issue bug problem thing stuff part step task way bit small few minor
		one two last other more less get got
		clean cleanup tidy finish continue remaining rest progress done case value name number time
		implementation approach solution correct correctly properly simple basic initial main handle rewrite let
		script variable type error failure fail pass result output input quick idea todo detail`

	unspecific = filler + " " + verbs + " " + breadth + " " + purpose + " " + place + " " + linking
)
