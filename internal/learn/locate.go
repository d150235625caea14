package learn

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/internal/transcript"
	"memo/memory"
	"memo/memory/stamp"
)

// A project is the work trees of one repository.
type project struct {
	key  string // the same from each of them
	tops []string
	home string
}

// keyOf names the project of a store.
func keyOf(store *memory.Store) string {
	_, _, commonDir := store.GitDirs()
	return cmp.Or(commonDir, store.Top)
}

func projectOf(ctx context.Context, store *memory.Store) project {
	p := project{key: keyOf(store), tops: []string{store.Top}}
	p.home, _ = os.UserHomeDir()
	if repo := git.Of(store); repo != nil {
		p.tops = []string{repo.Top}
		if _, err := os.Stat(filepath.Join(repo.CommonDir, "worktrees")); err == nil {
			others, _ := repo.WorkTrees(ctx) // without them, this one's are still found
			for _, top := range others {
				p.tops = append(p.tops, filepath.Clean(top))
			}
		}
	}
	return p
}

// has reports whether a conversation that started in dir is the project's. One in a repository
// that lies inside it is not, and nor is all that lies under a home folder.
func (p project) has(dir string) bool {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		if repo, _ := git.Find(resolved); repo != nil && repo.CommonDir != p.key {
			return false
		}
		dir = resolved
	}
	return dir != "" && slices.ContainsFunc(p.tops, func(top string) bool {
		return dir == top || git.Within(top, dir) && !git.Within(top, p.home)
	})
}

// Exist reports whether the hosts keep any transcript of the store's project.
func Exist(ctx context.Context, store *memory.Store) (found bool) {
	projectOf(ctx, store).transcripts(ctx, cacheOf(store, "places"), func(string) bool {
		found = true
		return false
	})
	return found
}

// transcripts visits the project's, until visit returns false. Neither Claude Code's folder names nor
// Codex's tell projects apart, so a file's first records are read for the folder that it started in.
func (p project) transcripts(ctx context.Context, dir cache.Dir, visit func(path string) bool) {
	memo, key := cache.Keyed[map[string]bool]{Dir: dir, Name: "verdicts"}, stamp.Empty.WithText(strings.Join(p.tops, "\x00"))
	verdicts, saved := memo.Load()
	if !saved.Same(key) || verdicts == nil {
		verdicts = map[string]bool{}
	}
	defer func(known int) {
		if len(verdicts) > known {
			memo.Save(key, &verdicts)
		}
	}(len(verdicts))
	ifOurs := func(path string) bool {
		ours, known := verdicts[cache.Name(path)]
		if !known {
			if started := transcript.StartDir(ctx, path); started != "" {
				ours = p.has(started)
				verdicts[cache.Name(path)] = ours
			}
		}
		return ctx.Err() == nil && (!ours || visit(path))
	}
	codex := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(p.home, ".codex"))
	for _, folder := range append(p.claudeFolders(), filepath.Join(codex, "sessions"), filepath.Join(codex, "archived_sessions")) {
		if filepath.IsAbs(folder) && !walk(folder, false, ifOurs) {
			return
		}
	}
	for _, folder := range p.geminiFolders() {
		if !walk(folder, true, visit) {
			return
		}
	}
}

// claudeFolders returns those that may be the project's. Each is named after the folder that
// Claude Code was started in, with a dash for all but letters and digits, and cut if it is long.
func (p project) claudeFolders() (folders []string) {
	const surelyKept = 100 // letters
	letters := func(name string) string {
		kept := slices.DeleteFunc([]byte(strings.ToLower(name)), func(c byte) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') })
		return string(first(kept, surelyKept))
	}
	projects := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(p.home, ".claude")), "projects")
	entries, _ := os.ReadDir(projects)
	for _, entry := range entries {
		if entry.Name() == os.Getenv("CLAUDE_CODE_PROJECT_DIR_NAME") ||
			slices.ContainsFunc(p.tops, func(top string) bool { return strings.HasPrefix(letters(entry.Name()), letters(top)) }) {
			folders = append(folders, filepath.Join(projects, entry.Name()))
		}
	}
	return folders
}

// geminiFolders returns those of the project. Gemini CLI names a project's folder in a file beside
// its chats, or in earlier versions, by its hash.
func (p project) geminiFolders() (folders []string) {
	base := filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), p.home), ".gemini", "tmp")
	entries, _ := os.ReadDir(base)
	for _, entry := range entries {
		root, _ := os.ReadFile(filepath.Join(base, entry.Name(), ".project_root"))
		named := strings.TrimSpace(string(root))
		if filepath.IsAbs(base) && (p.has(named) || slices.ContainsFunc(p.tops, func(top string) bool {
			hash := sha256.Sum256([]byte(top))
			return entry.Name() == hex.EncodeToString(hash[:]) || runtime.GOOS == "windows" && strings.EqualFold(named, top)
		})) {
			folders = append(folders, filepath.Join(base, entry.Name(), "chats"))
		}
	}
	return folders
}

// walk visits the files of JSON lines under a folder, and reports whether it got to the end. With
// documents, it takes Gemini CLI's earlier files too. It follows no link but the folder itself.
func walk(folder string, documents bool, visit func(path string) bool) (finished bool) {
	finished = true
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry == nil || !entry.Type().IsRegular() {
			return nil
		}
		if strings.HasSuffix(name, ".jsonl") || documents && strings.HasSuffix(name, ".json") && strings.HasPrefix(entry.Name(), "session-") {
			if finished = visit(filepath.Join(folder, name)); !finished {
				return fs.SkipAll
			}
		}
		return nil
	})
	return finished
}

// cacheOf returns a cache that all work trees of the project share.
func cacheOf(store *memory.Store, name string) cache.Dir {
	if store.CacheDir() == "" {
		return cache.Dir{}
	}
	return cache.For("transcripts\x00" + keyOf(store) + "\x00" + name)
}
