package install

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"memo/internal/git"
	"memo/internal/githook"
	"memo/memory"
)

// Cutting memo's parts out of a file nearly always gives the former text. It
// cannot when that had an empty "hooks": {}, say, or no final newline, since
// nothing in the file tells that from what memo added. Only for such files, the
// former text is kept in a receipt that stays on this machine.

// An original is what to write in place of Bare, the text of a file without memo.
type original struct {
	Bare string `json:"bare"`
	Text []byte `json:"text"` // not a string, which JSON would force into valid UTF-8
}

// keepOriginals notes the files that uninstalling would not otherwise restore.
func (plan *Plan) keepOriginals(d *draft) error {
	return plan.editReceipt(d, func(f *file, originals map[string]original) {
		former := f.document.Text
		if f.before == nil || bare(d, f, former) != former {
			return
		}
		delete(originals, f.path)
		if rest := bare(d, f, f.text); rest != former || former == "" {
			originals[f.path] = original{fingerprint(rest), []byte(former)}
		}
	})
}

// restoreOriginals puts back those that nobody else has changed since.
func (plan *Plan) restoreOriginals(d *draft) error {
	return plan.editReceipt(d, func(f *file, originals map[string]original) {
		if kept, ok := originals[f.path]; ok && kept.Bare == fingerprint(f.text) {
			f.text, f.keep = string(kept.Text), true
		}
		if bare(d, f, f.text) == f.text {
			delete(originals, f.path)
		}
	})
}

// bare returns text without any part that memo may have put in the file.
func bare(d *draft, f *file, text string) string {
	if rest, err := excludeMarkers(d.store).cut(text); err == nil {
		text = rest
	}
	for _, h := range hosts() {
		for _, p := range h.parts {
			for _, path := range p.everywhere(d) {
				if same, _ := d.open(path); same != f {
					continue
				}
				if rest, err := p.cut(path, text); err == nil {
					text = rest
				}
			}
		}
	}
	return text
}

// editReceipt calls edit for each file that the draft changes.
func (plan *Plan) editReceipt(d *draft, edit func(*file, map[string]original)) error {
	changed := slices.DeleteFunc(slices.Clone(d.files), func(f *file) bool { return !f.changed() })
	path, err := receiptPath(d.store)
	if err != nil {
		return err
	}
	before, err := readIfThere(path)
	if err != nil {
		return err
	}
	var originals map[string]original
	if json.Unmarshal(before, &originals) != nil || originals == nil {
		originals = map[string]original{}
	}
	for _, f := range changed {
		edit(f, originals)
	}
	var after []byte
	if len(originals) > 0 {
		after, err = json.Marshal(originals)
	}
	if !slices.Equal(before, after) {
		plan.receipt = &githook.Change{Path: path, Before: before, After: after}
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
