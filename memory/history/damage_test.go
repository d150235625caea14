package history

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDamageIsSetAsideAndTheWriteGoesOn(t *testing.T) {
	oldestPack := func(f *fixture) string {
		packs, err := listPacks(f.dir)
		f.must(err)
		return packs[len(packs)-1].stem
	}
	for name, harm := range map[string]func(f *fixture) error{
		"pack deleted":   func(f *fixture) error { return os.Remove(oldestPack(f) + ".pack") },
		"pack cut short": func(f *fixture) error { return os.Truncate(oldestPack(f)+".pack", 10) },
		"index deleted":  func(f *fixture) error { return os.Remove(oldestPack(f) + ".idx") },
		"index emptied":  func(f *fixture) error { return os.Truncate(oldestPack(f)+".idx", 0) },
		"ref emptied":    func(f *fixture) error { return os.Truncate(filepath.Join(f.dir, headRefs, "main"), 0) },
		"objects gone":   func(f *fixture) error { return os.RemoveAll(filepath.Join(f.dir, "objects")) },
		"byte flipped": func(f *fixture) error {
			path := oldestPack(f) + ".pack"
			data, err := os.ReadFile(path)
			f.must(err)
			data[20] ^= 1
			f.must(os.Remove(path))
			return os.WriteFile(path, data, 0o666)
		},
		"a file in its place": func(f *fixture) error {
			f.must(os.RemoveAll(f.dir))
			return os.WriteFile(f.dir, nil, 0o666)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.write("add a", map[string][]byte{folder + "a.md": []byte("only copy\n")})
			f.write("add b", map[string][]byte{folder + "b.md": []byte("b\n")})
			f.must(harm(f))
			f.write("rm b", map[string][]byte{folder + "b.md": nil})

			f.with(func(h *History) {
				if len(f.warnings) != 1 || !strings.Contains(f.warnings[0], "set aside") || len(h.SetAside()) != 1 {
					t.Errorf("warnings %q, set aside %q", f.warnings, h.SetAside())
				}
			})
			f.wantStory("first snapshot", "rm b")
			if _, states := f.story(); states[0][folder+"a.md"] != "only copy\n" || states[0][folder+"b.md"] != "b\n" {
				t.Errorf("the new history begins with %q", states[0])
			}
			f.fsck()
		})
	}
}

// inSpool opens history as Open does when Dir is read-only, which a test cannot
// arrange for every user on every system.
func (f *fixture) inSpool(use func(h *History)) {
	h, err := open(f.Context(), Options{Store: f.store}, func(h *History) error {
		h.target = h.spool
		return errors.Join(h.spoolFolder().Make(), h.load())
	})
	f.must(err)
	defer h.Close()
	use(h)
}

func TestOperationCutShortIsSettledOnceAcrossTheSpool(t *testing.T) {
	f := newFixture(t)
	f.write("add", map[string][]byte{folder + "a.md": []byte("a\n")})
	head := filepath.Join(f.dir, headRefs, "main")
	before, err := os.ReadFile(head)
	f.must(err)
	f.write("rm", map[string][]byte{folder + "a.md": nil})
	f.must(os.Rename(head, filepath.Join(f.dir, pendingRefs, "main")))
	f.must(os.WriteFile(head, before, 0o666))

	var spool string
	f.inSpool(func(h *History) {
		spool = h.spool
		_, err := h.Audit("check", Audit{Decision: "ALLOW"})
		f.must(err)
	})
	f.wantStory("add", "rm", "check")
	f.write("add again", map[string][]byte{folder + "b.md": []byte("b\n")})
	f.wantStory("add", "rm", "check", "add again")
	if exists(spool) || f.warnings != nil {
		t.Errorf("the spool is still there, or warnings %q", f.warnings)
	}
	f.fsck()
}
