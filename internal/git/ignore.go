package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/atomicfile"
	"memo/internal/pathglob"
)

// IgnoreFiles lists the files of this clone that decide whether git ignores the paths.
// They need not exist.
func (r *Repo) IgnoreFiles(paths []string) []string {
	var files []string
	for _, dir := range paths {
		for dir = strings.TrimSuffix(dir, "/"); filepath.IsLocal(dir) && dir != "."; {
			dir = path.Dir(dir)
			files = append(files, path.Join(dir, ".gitignore"))
		}
	}
	slices.Sort(files)
	return append(slices.Compact(files), r.ExcludeFile())
}

// UserIgnoreFiles lists the user's own ignore file, and the settings of git that
// could name another. They need not exist. It runs git once.
func (r *Repo) UserIgnoreFiles(ctx context.Context) []string {
	home := os.Getenv("HOME")
	if home == "" {
		home, _ = os.UserHomeDir()
	}
	dir := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	files := []string{
		filepath.Join(r.CommonDir, "config"), filepath.Join(dir, "config"),
		cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")),
	}
	set, _ := r.list(ctx, "", "config", "-z", "--path", "--show-origin", "--get", "core.excludesFile") // it fails if that is not set
	if len(set) == 2 {
		return append(files, strings.TrimPrefix(set[0], "file:"), set[1])
	}
	return append(files, filepath.Join(dir, "ignore"))
}

// Ignored returns the set of those paths that an ignore rule covers, whether or not they are
// tracked: asking git that too would search the whole index for each. They need not exist, and
// a folder is given with a closing slash.
func (r *Repo) Ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	ignored := map[string]bool{}
	if len(paths) == 0 {
		return ignored, nil
	}
	// This command takes no ":(literal)", and would read a leading colon as the start of such magic.
	request := strings.ReplaceAll("\x00"+strings.Join(paths, "\x00"), "\x00:", "\x00./:")[1:]
	listed, err := r.list(ctx, request, "check-ignore", "-z", "--stdin", "--no-index")
	if saidNo(err) {
		err = nil
	}
	for _, path := range listed {
		if strings.HasPrefix(path, "./:") {
			path = path[len("./"):]
		}
		ignored[path] = true
	}
	return ignored, err
}

// KeptPrivate returns the set of those paths that git ignores although it shares the file
// that lists them. They may be missing from this clone and still be in another. It is empty
// where git cannot tell, as beyond a symbolic link.
func (r *Repo) KeptPrivate(ctx context.Context, listedIn string, paths []string) map[string]bool {
	if len(paths) == 0 || !filepath.IsLocal(listedIn) {
		return nil
	}
	ignored, err := r.Excluded(ctx, append(slices.Clip(paths), listedIn))
	if err != nil || ignored[listedIn] {
		return nil
	}
	return ignored
}

// ExcludeFile returns the path of the clone's own list of ignored files.
func (r *Repo) ExcludeFile() string { return filepath.Join(r.CommonDir, "info", "exclude") }

// ExcludeLine returns the line for that list which matches just this path.
func ExcludeLine(path string) string {
	return "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(path) + "\n"
}

// Excluded returns the set of those files that `git add -A` would pass over: ignored, and
// not tracked. They need not exist.
func (r *Repo) Excluded(ctx context.Context, files []string) (map[string]bool, error) {
	if len(files) > 500 { // of which most are tracked, and git lists those sooner than it matches them
		return r.excludedOfMany(ctx, files)
	}
	excluded, err := r.Ignored(ctx, files)
	if err != nil || len(excluded) == 0 {
		return excluded, err
	}
	tracked, err := r.Matching(ctx)
	for _, file := range tracked {
		delete(excluded, file)
	}
	return excluded, err
}

func (r *Repo) excludedOfMany(ctx context.Context, files []string) (map[string]bool, error) {
	folder := path.Dir(slices.Min(files))
	for last := slices.Max(files); folder != path.Dir(folder) && !strings.HasPrefix(last, folder+"/"); {
		folder = path.Dir(folder)
	}
	tracked, err := r.list(ctx, "", under([]string{folder}, "ls-files", "-z")...)
	if err != nil {
		return nil, err
	}
	return r.Ignored(ctx, slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, found := slices.BinarySearch(tracked, file)
		return found
	}))
}

// Excludes reports whether this clone's own list of ignored files has a line.
func (r *Repo) Excludes(line string) bool {
	patterns, _ := os.ReadFile(r.ExcludeFile())
	return strings.Contains("\n"+string(patterns)+"\n", "\n"+line)
}

// Exclude adds a line to that list, unless it is there.
func (r *Repo) Exclude(line string) error {
	if r.Excludes(line) {
		return nil
	}
	patterns, err := os.ReadFile(r.ExcludeFile())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(patterns) > 0 && patterns[len(patterns)-1] != '\n' {
		patterns = append(patterns, '\n')
	}
	return atomicfile.Write(r.ExcludeFile(), append(patterns, line...), 0o666)
}

// ExcludedByFiles is [Repo.Excluded] for when git is missing or refuses to run. It reads the
// usual ignore files itself, and takes a file for tracked if the index spells out its path.
func (r *Repo) ExcludedByFiles(ctx context.Context, files []string) map[string]bool {
	user := r.UserIgnoreFiles(ctx)
	sources := append(r.IgnoreFiles(files), user[len(user)-1])
	depth := func(source string) int { // the nearer to a file, the later it decides
		if filepath.IsAbs(source) {
			return 0
		}
		return len(source)
	}
	slices.Reverse(sources)
	slices.SortStableFunc(sources, func(a, b string) int { return depth(a) - depth(b) })
	var patterns []string
	for _, source := range sources {
		folder := "."
		if depth(source) > 0 {
			folder = path.Dir(source)
		}
		text, _ := os.ReadFile(resolve(r.Top, source))
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				patterns = append(patterns, pathglob.Under(folder, line))
			}
		}
	}
	index, _ := os.ReadFile(r.IndexFile())
	ignored, excluded := pathglob.Compile(patterns...), map[string]bool{}
	for _, file := range files {
		if ignored.Match(file) && !bytes.Contains(index, []byte(file+"\x00")) {
			excluded[file] = true
		}
	}
	return excluded
}
