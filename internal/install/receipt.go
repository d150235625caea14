package install

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"

	"memo/internal/git"
	"memo/memory"
)

// Cutting memo's parts out of a file nearly always gives the former text. It
// cannot when that had an empty "hooks": {}, say, or no final newline, since
// nothing in the file tells that from what memo added. Only for such files, the
// former text is kept in a receipt that stays on this machine.

// A receipt has the originals by path.
type receipt map[string]original

// An original is what to write in place of Bare, the text of a file without memo.
type original struct {
	Bare string `json:"bare"`
	Text []byte `json:"text"` // not a string, which JSON would force into valid UTF-8
}

// A stripper returns the text of a file without any part that memo may have put in it.
type stripper func(path, text string) string

func (all Agents) bare(p *Project) stripper {
	return func(path, text string) string {
		if rest, err := excludeMarkers(p.plan.store).cut(text); err == nil {
			text = rest
		}
		for _, agent := range all {
			for _, part := range agent.Parts(p) {
				for _, placed := range part.everywhere() {
					if at, _ := p.resolve(placed.Path); at == path && placed.in(text) {
						text, _ = placed.Remove(text)
					}
				}
			}
		}
		return text
	}
}

// keepOriginals notes the files that uninstalling would not otherwise restore.
func (plan *Plan) keepOriginals(bare stripper) error {
	return plan.editReceipt(func(originals receipt, change *Change, before *memory.Document, after string) {
		rest := bare(change.Path, after)
		if change.Before == nil || rest == after || bare(change.Path, before.Text) != before.Text {
			return // the file does not get its first part
		}
		delete(originals, change.Path)
		if rest != before.Text || rest == "" {
			originals[change.Path] = original{fingerprint(rest), []byte(before.Text)}
		}
	})
}

// restoreOriginals puts back those that nobody else has changed since.
func (plan *Plan) restoreOriginals(bare stripper) error {
	return plan.editReceipt(func(originals receipt, change *Change, before *memory.Document, after string) {
		if kept, ok := originals[change.Path]; ok && kept.Bare == fingerprint(after) {
			after = string(kept.Text)
			change.After = before.Encode(after)
		}
		if bare(change.Path, after) == after {
			delete(originals, change.Path)
		}
	})
}

// editReceipt calls edit for each change in the plan, with its two sides as text.
func (plan *Plan) editReceipt(edit func(originals receipt, change *Change, before *memory.Document, after string)) (err error) {
	file := &plan.receipt
	if file.Path, err = receiptPath(plan.store); err != nil {
		return err
	}
	if file.Before, err = readIfThere(file.Path); err != nil {
		return err
	}
	var originals receipt
	if json.Unmarshal(file.Before, &originals) != nil || originals == nil {
		originals = receipt{}
	}
	for i, change := range plan.Changes {
		before, _ := memory.Decode(change.Path, change.Before) // both sides were text in the draft
		after, _ := memory.DecodeText(change.After)
		edit(originals, &plan.Changes[i], before, after)
	}
	if len(originals) > 0 {
		file.After, err = json.Marshal(originals)
	}
	return err
}

func receiptPath(store *memory.Store) (string, error) {
	if git.Of(store) != nil {
		return filepath.Join(git.Of(store).GitDir, "memo", "install.json"), nil
	}
	dir, err := memory.UserStateDir(store.Top)
	return filepath.Join(dir, "install.json"), err
}

func fingerprint(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
