package install

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"

	"memo/internal/atomicfile"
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

// bare returns the text of a file without any part that memo may have put in it.
func (p *Project) bare(all Agents, path, text string) string {
	if rest, err := excludeMarkers(p.store).cut(text); err == nil {
		text = rest
	}
	for _, placed := range all.everywhere(p) {
		if at, _ := p.resolve(placed.Path); at == path && placed.in(text) {
			text, _ = placed.Remove(text)
		}
	}
	return text
}

// keepOriginals notes the files that uninstalling would not otherwise restore.
func (p *Project) keepOriginals(all Agents) error {
	return p.editReceipt(func(originals receipt, change *FileUpdate, before *memory.Document, after string) {
		rest := p.bare(all, change.Path, after)
		if change.Before == nil || rest == after || p.bare(all, change.Path, before.Text) != before.Text {
			return // the file does not get its first part
		}
		delete(originals, change.Path)
		if rest != before.Text || rest == "" {
			originals[change.Path] = original{fingerprint(rest), []byte(before.Text)}
		}
	})
}

// restoreOriginals puts back those that nobody else has changed since.
func (p *Project) restoreOriginals(all Agents) error {
	return p.editReceipt(func(originals receipt, change *FileUpdate, before *memory.Document, after string) {
		if kept, ok := originals[change.Path]; ok && kept.Bare == fingerprint(after) {
			after = string(kept.Text)
			change.After = before.Encode(after)
		}
		if p.bare(all, change.Path, after) == after {
			delete(originals, change.Path)
		}
	})
}

// editReceipt calls edit for each change in the plan, with its two sides as text.
func (plan *Changeset) editReceipt(edit func(originals receipt, change *FileUpdate, before *memory.Document, after string)) (err error) {
	file := &plan.receipt
	if plan.repo != nil {
		file.Path = filepath.Join(plan.repo.GitDir, "memo")
	} else if file.Path, err = memory.UserStateDir(plan.store.Top); err != nil {
		return err
	}
	file.Path = filepath.Join(file.Path, "install.json")
	if file.Before, err = atomicfile.Read(file.Path); err != nil {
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

func fingerprint(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
