package english

import (
	"strings"
	"sync"

	"memo/internal/words"
)

// A Role is what a word does to the words around it.
type Role uint8

// The roles. Those from Prohibits to Discusses belong to verbs.
const (
	Content     Role = iota // none: it names something, or is a stop word
	Negation                // never X, no X, without X
	Contrast                // Y instead of X; Y, not X; prefer Y over X
	Prohibits               // avoid X
	Removes                 // drop X
	Replaces                // replace X with Y
	Converts                // port X to Y
	Moves                   // move X from A to B
	Adopts                  // use X
	Places                  // put X in Y: says little beyond "do"
	Discusses               // document X
	Wonders                 // whether X
	Dates                   // the legacy X
	Dismisses               // X was ruled out
	Preposition             // X for Y
	Joins                   // X and Y
	Divides                 // X, but Y
	Filler                  // has no meaning of its own
)

// IsVerb reports whether the role is that of a verb.
func (r Role) IsVerb() bool { return Prohibits <= r && r <= Discusses }

// members lists the words and phrases of each role, folded. Verbs stand for all their
// [Forms]. The forms of "not" are those of [words.IsNot].
var members = [...]string{
	Content: `out of memory, out of date, out of order, out of range, out of sync`,
	Negation: `no, non, never, neither, nor, none, nothing, nobody, nowhere, no longer, no one, without, away from, out of,
		hardly, unable, impossible, 不要, 不能, 禁止`,
	Contrast: `instead of, rather than, as opposed to, in place of, in preference to, in lieu of, other than, unlike,
		except, except for, anything but, everything but`,
	Prohibits: `avoid, stop, cease, quit, refuse, forbid, forbade, forbidden, ban, disallow, prohibit, reject, deny, discourage, guard against,
		advise against, recommend against, refrain from, steer clear of, fail to, forget to, forgot to, hesitate to, neglect to, decline to`,
	Removes: `remove, delete, drop, retire, ditch, uninstall, strip, decommission, disable, deactivate, eliminate, abandon, scrap,
		deprecate, purge, erase, rip, rid, revert, undo, close, block, prevent, skip, bypass, omit, kill, sunset, exclude, revoke,
		discard, wipe, clear, cancel, unset, discontinue, clean up, turn off, switch off, shut down, tear down, phase out`,
	Replaces: `replace, swap, trade, exchange`,
	Converts: `convert, port, rewrite, rewrote, reimplement, migrate`,
	Moves:    `move, switch, change, upgrade, downgrade, transition, shift`,
	Adopts: `use, adopt, add, introduce, install, enable, turn on, switch on, set up, stand up, spin up, bring in, pull in, go with,
		choose, chose, pick, prefer, favour, favor, try, import, integrate`,
	Places: `put, keep, kept, store, save, persist, hold, make, made, run, ran, do, have, let, set, get, create, build, built, write,
		wrote, implement, host, ship, allow, represent, send, sent, turn`,
	Discusses: `document, explain, describe, note, mention, compare, investigate, research, summarise, summarize, audit, grep,
		benchmark, evaluate, assess, study, review, look into, list, read about, read up, tell, reply, discuss`,
	Wonders: `why, whether, explaining, saying, stating, adr, faq`,
	Dates:   `old, legacy, leftover, stray, unused, obsolete`,
	Dismisses: `rejected, turned down, ruled out, decided against, vetoed, off the table, out of the question, out of scope,
		not in scope, out of bounds, off limits, bad idea, overkill`,
	Preposition: `for, in, on, at, to, into, onto, from, with, by, as, via, over, through, using, against, between, during, before,
		after, across, per, every, each, behind, inside, within, under, off, while, when, whenever, in favour of, in favor of`,
	Joins:   `and, or, plus`,
	Divides: `but, then, so, because, since, if, unless, until, although, though, which, instead, ill, lets, why not`,
	Filler: `all, new, own, up, out, down, back, now, again, only, well, id, im, ive, thing, whole, entire, first, next, maybe, perhaps,
		simply, really, need, want, think, suggest, propose, plan, going, always, ever, must, still, rather,
		not only, not just, nothing but, or not, no matter, no more than, no less than, no fewer than, no later than, no longer than, out of the box`,
}

// longestPhrase is the most words in one of the members.
const longestPhrase = 4

// An entry is what is known of a word or phrase away from any sentence.
type entry struct {
	role         Role
	startsPhrase bool
}

var lexicon = sync.OnceValue(func() map[string]entry {
	table := make(map[string]entry, 2048)
	for role, list := range members { // a later role wins: "using" is a preposition, not a form of "use"
		for member := range strings.SplitSeq(list, ",") {
			first, rest, isPhrase := strings.Cut(strings.TrimSpace(member), " ")
			forms := []string{first}
			if Role(role).IsVerb() {
				forms = Forms(first)
			}
			for _, form := range forms {
				if isPhrase {
					table[form] = entry{table[form].role, true}
					form += " " + rest
				}
				table[form] = entry{Role(role), table[form].startsPhrase}
			}
		}
	}
	return table
})

// Negates reports whether a folded word denies what follows it, as "not", "couldnt",
// "never", "without" and "avoid" do.
func Negates(word string) bool {
	role := lexicon()[word].role
	return words.IsNot(word) || role == Negation || role == Prohibits
}

// Forms returns a folded word and its regular plural, past and participle. It is for
// matching where a stem goes too far: "useful" is no form of "use". Whether the last
// consonant doubles depends on stress, so both spellings are given.
func Forms(base string) []string {
	if len(base) < 3 && base != "do" && base != "go" { // an abbreviation: "died" is no form of DI
		return []string{base, base + "s"}
	}
	root, last := base[:len(base)-1], base[len(base)-1:]
	switch afterVowel := strings.ContainsAny(root[len(root)-1:], "aeiou"); {
	case last == "e":
		return []string{base, base + "s", base + "d", root + "ing"}
	case last == "y" && !afterVowel:
		return []string{base, root + "ies", root + "ied", base + "ing"}
	case strings.ContainsAny(last, "sxzho"):
		return []string{base, base + "s", base + "es", base + "ed", base + "ing"}
	case afterVowel:
		return []string{base, base + "s", base + "ed", base + "ing", base + last + "ed", base + last + "ing"}
	}
	return []string{base, base + "s", base + "ed", base + "ing"}
}
