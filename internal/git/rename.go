package git

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"iter"
	"path"
	"slices"
	"strings"
)

// A RenameMatcher finds out which of the files that one change removed became which of those
// that it added. It stands in for git's own detection, which takes quadratic time and pairs
// two short files for the licence header that they share.
type RenameMatcher struct {
	// Removed and Added are the files. Equal Blobs mean equal contents.
	Removed, Added []TrackedFile
	// Read calls each with the position and content of every file that it can read. It keeps to
	// their order, except that added files may come later. It is called at most once.
	Read func(files []TrackedFile, each func(i int, data []byte))
	// Before, if set, lists all the files before the change, sorted. What a removed file
	// shares with the ones near it is boilerplate.
	Before func() []TrackedFile
}

// Match maps old paths to new. A file moved if it is unchanged, or if half of its own text
// carried over, or if it kept its name in a folder that moved. Boilerplate is no evidence,
// and a file with two equally likely successors has none. The time is linear in the text read.
func (m RenameMatcher) Match() map[string]string {
	p := pairing{to: map[string]string{}, from: map[string]string{}}
	p.pairIdentical(m.Removed, m.Added)
	proven, unproven := p.provenMoves(m.Removed)
	removed, added := p.unpaired(m.Removed, m.Added)
	p.followFolders(proven, removed, withUniqueNames(added)) // which spares reading most of a moved tree
	removed, added = p.unpaired(removed, added)
	var neighbours []TrackedFile
	if len(removed) == 0 || len(added) == 0 {
		removed, added = nil, nil
	} else if m.Before != nil {
		neighbours = neighboursOf(removed, m.Removed, m.Before())
	}

	index := newLineIndex(len(removed), len(added))
	if files := slices.Concat(removed, neighbours, added, unproven); len(files) > 0 {
		firstAdded := len(removed) + len(neighbours)
		m.Read(files, func(i int, data []byte) {
			switch file := files[i].Path; {
			case i < firstAdded:
				index.addOld(i, ownText(file, data))
			case i < firstAdded+len(added):
				index.addNew(i-firstAdded, ownText(file, data))
			case data != nil && isBoilerplate(file, data):
				delete(p.from, p.to[file])
				delete(p.to, file)
			}
		})
	}
	p.pairSimilar(index.candidates(removed, added))
	var moves []move
	for from, to := range p.to {
		moves = append(moves, moveOf(from, to))
	}
	removed, added = p.unpaired(m.Removed, m.Added)
	p.followFolders(moves, removed, added)
	return p.to
}

// A pairing holds the renames found so far, by old path and by new.
type pairing struct{ to, from map[string]string }

func (p pairing) pair(from, to string) { p.to[from], p.from[to] = to, from }

func (p pairing) unpaired(removed, added []TrackedFile) (_, _ []TrackedFile) {
	return slices.DeleteFunc(slices.Clone(removed), func(e TrackedFile) bool { return p.to[e.Path] != "" }),
		slices.DeleteFunc(slices.Clone(added), func(e TrackedFile) bool { return p.from[e.Path] != "" })
}

// pairIdentical tells copies of one content apart by ever longer ends of their paths.
func (p pairing) pairIdentical(removed, added []TrackedFile) {
	type key struct{ blob, tail string }
	for depth, ambiguous := 0, true; ambiguous; depth++ {
		group := func(files []TrackedFile) map[key][]string {
			groups := map[key][]string{}
			for _, file := range files {
				if parts := strings.Split(file.Path, "/"); depth <= len(parts) {
					k := key{file.Blob, path.Join(parts[len(parts)-depth:]...)}
					groups[k] = append(groups[k], file.Path)
				}
			}
			return groups
		}
		removed, added = p.unpaired(removed, added)
		targets := group(added)
		ambiguous = false
		for k, from := range group(removed) {
			if to := targets[k]; len(from) == 1 && len(to) == 1 {
				p.pair(from[0], to[0])
			} else if len(to) > 0 {
				ambiguous = true
			}
		}
	}
}

// provenMoves sorts the files that were paired for being identical. Where different contents made
// the same move, a folder moved and nothing need be read. Any other could be mere boilerplate.
func (p pairing) provenMoves(removed []TrackedFile) (proven []move, unproven []TrackedFile) {
	byMove := map[move][]TrackedFile{}
	for _, file := range removed {
		if to := p.to[file.Path]; to != "" {
			m := moveOf(file.Path, to)
			byMove[m] = append(byMove[m], file)
		}
	}
	for m, files := range byMove {
		if slices.ContainsFunc(files, func(e TrackedFile) bool { return e.Blob != files[0].Blob }) {
			proven = append(proven, slices.Repeat([]move{m}, len(files))...)
		} else {
			unproven = append(unproven, files...)
		}
	}
	return proven, unproven
}

// A move is a rename without the end that both paths share: src/ to lib/ for src/a/b.go to lib/a/b.go.
type move struct{ from, to string }

func moveOf(from, to string) move {
	for from != "" && to != "" && path.Base(from) == path.Base(to) {
		from, _ = path.Split(strings.TrimSuffix(from, "/"))
		to, _ = path.Split(strings.TrimSuffix(to, "/"))
	}
	return move{from, to}
}

func withUniqueNames(files []TrackedFile) []TrackedFile {
	count := map[string]int{}
	for _, file := range files {
		count[path.Base(file.Path)]++
	}
	return slices.DeleteFunc(slices.Clone(files), func(e TrackedFile) bool { return count[path.Base(e.Path)] > 1 })
}

// followFolders pairs the files that kept their names and went where most of the
// moves from their folder did.
func (p pairing) followFolders(moves []move, removed, added []TrackedFile) {
	slices.SortFunc(moves, func(a, b move) int { return cmp.Compare(a.to, b.to) }) // to settle ties
	votes, destination := map[move]int{}, map[string]move{}
	for _, m := range moves {
		if votes[m]++; votes[m] > votes[destination[m.from]] {
			destination[m.from] = m
		}
	}
	free := map[string]bool{}
	for _, file := range added {
		free[file.Path] = true
	}
	for _, file := range removed {
		for dir := file.Path; dir != ""; {
			dir, _ = path.Split(strings.TrimSuffix(dir, "/"))
			if m, moved := destination[dir]; moved && free[m.to+file.Path[len(dir):]] {
				p.pair(file.Path, m.to+file.Path[len(dir):])
				delete(free, p.to[file.Path])
				break
			}
		}
	}
}

// A candidate is a removed and an added file that are alike.
type candidate struct {
	from, to string
	score    int
}

// pairSimilar uses each file at most once, the most alike first.
func (p pairing) pairSimilar(candidates []candidate) {
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(b.score-a.score, cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
	})
	for i, c := range candidates {
		tied := func(j int) bool {
			return j >= 0 && j < len(candidates) && candidates[j].from == c.from && candidates[j].score == c.score
		}
		if p.to[c.from] == "" && p.from[c.to] == "" && !tied(i-1) && !tied(i+1) {
			p.pair(c.from, c.to)
		}
	}
}

// neighboursOf returns the files that stay and are nearest to the given ones, among those of their extension.
func neighboursOf(files, removed, before []TrackedFile) (neighbours []TrackedFile) {
	const eachSide = 3
	skip, byExtension := map[string]bool{}, map[string][]TrackedFile{}
	for _, file := range removed {
		skip[file.Path], skip[file.Blob] = true, true
	}
	for _, file := range before {
		if file.Mode == Regular && !skip[file.Path] {
			byExtension[path.Ext(file.Path)] = append(byExtension[path.Ext(file.Path)], file)
		}
	}
	for _, file := range files {
		alike := byExtension[path.Ext(file.Path)]
		i, _ := slices.BinarySearchFunc(alike, file.Path, func(e TrackedFile, path string) int { return strings.Compare(e.Path, path) })
		for _, near := range alike[max(i-eachSide, 0):min(i+eachSide, len(alike))] {
			if !skip[near.Blob] {
				neighbours, skip[near.Blob] = append(neighbours, near), true
			}
		}
	}
	return neighbours
}

const (
	// minSimilarity is the percentage of text that must carry over: git's own threshold.
	minSimilarity = 50
	// maxHolders is how many files on one side of a change may hold a line before it is
	// boilerplate. Two allow for one copy, and the bound keeps the comparison linear.
	maxHolders = 2
)

// A lineIndex knows which files hold each line of the old ones. It may have millions, so they hold no pointers.
type lineIndex struct {
	seed               maphash.Seed
	positions          map[uint64]int32 // in lines, by hash
	lines              []indexedLine
	oldSizes, newSizes []int           // of the removed and the added files
	seen               map[uint64]bool // the lines of one added file that no old one has
}

// An indexedLine lists files by position. Old ones past the removed files are their neighbours.
type indexedLine struct {
	size     int32
	old, new holders
}

// holders are the different files that have a line. It stops counting at one too many.
type holders struct {
	count int32
	files [maxHolders + 1]int32
}

func (h *holders) add(file int) {
	if h.count == 0 || h.count <= maxHolders && h.files[h.count-1] != int32(file) {
		h.files[h.count] = int32(file)
		h.count++
	}
}

func newLineIndex(removed, added int) *lineIndex {
	return &lineIndex{seed: maphash.MakeSeed(), positions: map[uint64]int32{}, oldSizes: make([]int, removed), newSizes: make([]int, added), seen: map[uint64]bool{}}
}

func (x *lineIndex) addOld(file int, text iter.Seq[[]byte]) {
	for line := range text {
		hash := maphash.Bytes(x.seed, line)
		at, found := x.positions[hash]
		if !found && file >= len(x.oldSizes) {
			continue
		} else if !found {
			at, x.lines = int32(len(x.lines)), append(x.lines, indexedLine{size: int32(len(line))})
			x.positions[hash] = at
		}
		x.lines[at].old.add(file)
	}
}

func (x *lineIndex) addNew(file int, text iter.Seq[[]byte]) {
	clear(x.seen)
	for line := range text {
		hash := maphash.Bytes(x.seed, line)
		if at, found := x.positions[hash]; found {
			x.lines[at].new.add(file)
		} else if !x.seen[hash] {
			x.seen[hash] = true
			x.newSizes[file] += len(line)
		}
	}
}

func (x *lineIndex) candidates(removed, added []TrackedFile) (found []candidate) {
	shared := map[[2]int32]int{}
	for _, line := range x.lines {
		if line.old.count > maxHolders || line.new.count > maxHolders {
			continue
		}
		size, successors := int(line.size), line.new.files[:line.new.count]
		for _, to := range successors {
			x.newSizes[to] += size
		}
		for _, from := range line.old.files[:line.old.count] {
			if int(from) < len(removed) {
				x.oldSizes[from] += size
				for _, to := range successors {
					// Text that was copied counts only for a file that kept its name.
					if line.old.count+line.new.count == 2 || path.Base(removed[from].Path) == path.Base(added[to].Path) {
						shared[[2]int32{from, to}] += size
					}
				}
			}
		}
	}
	for pair, size := range shared {
		if score := 100 * size / max(x.oldSizes[pair[0]], x.newSizes[pair[1]]); score >= minSimilarity {
			found = append(found, candidate{removed[pair[0]].Path, added[pair[1]].Path, score})
		}
	}
	return found
}

// isBoilerplate reports whether a file is blank, or holds a licence and nothing of its own.
func isBoilerplate(file string, data []byte) bool {
	for range ownText(file, data) {
		return false
	}
	data = bytes.ToLower(bytes.TrimSpace(data))
	return len(data) == 0 || bytes.Contains(data, []byte("licen")) || bytes.Contains(data, []byte("copyright"))
}

// ownText yields the lines that could tell a file from others, without their indentation. That
// leaves out comments and imports, and in prose the short values of the frontmatter. Long lines
// come in pieces, so that an edit to a paragraph does not cost all of it.
func ownText(file string, data []byte) iter.Seq[[]byte] {
	const pieceSize, minValueWords = 64, 3
	const maxCompared = 128 << 10 // what is longer is data, and its start tells it as well
	data = data[:min(len(data), maxCompared)]
	isProse := slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown", ".rst", ".adoc", ".txt"}, strings.ToLower(path.Ext(file)))
	return func(yield func([]byte) bool) {
		var closer string // of the block that is being left out
		first, inFrontmatter := true, false
		for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\ufeff"))) {
			line = bytes.TrimSpace(line)
			skip := len(line) == 0
			switch {
			case closer != "":
				if skip = true; bytes.Contains(line, []byte(closer)) {
					closer = ""
				}
			case isProse && string(line) == "---":
				skip, inFrontmatter = true, first
			case inFrontmatter:
				skip = bytes.Count(line, []byte(" ")) < minValueWords
			case !skip && (!isProse || line[0] == '<'):
				skip, closer = opensBoilerplate(line)
			}
			if first = false; skip {
				continue
			}
			for piece := range slices.Chunk(line, pieceSize) {
				if !yield(piece) {
					return
				}
			}
		}
	}
}

// The marks of comments and imports in the common languages.
var (
	blockMarks = [...][2]string{
		{"/*", "*/"}, {"<!--", "-->"}, {`"""`, `"""`}, {"'''", "'''"}, {"(* ", "*)"}, {"(**", "*)"}, {"{-", "-}"}, {"--[[", "]]"},
		{"<#", "#>"}, {"{#", "#}"}, {"{{/*", "*/"}, {"<%--", "--%>"}, {"=begin", "=end"}, {"import (", ")"}, {"import {", "}"},
	}
	lineMarks = [...]string{
		"//", "# ", "#\t", "##", "#!", "-- ", ";", "% ", "%%", "! ", "' ", `" `, "REM ", "::", "<?",
		"package ", "import ", "from ", "#include", "use ", "using ", "require ",
	}
)

// opensBoilerplate reports whether a line is a comment or an import, and what closes it if it goes on.
func opensBoilerplate(line []byte) (opens bool, closer string) {
	startsWith := func(mark string) bool { return line[0] == mark[0] && bytes.HasPrefix(line, []byte(mark)) }
	for _, block := range &blockMarks {
		if startsWith(block[0]) {
			if bytes.Contains(line[len(block[0]):], []byte(block[1])) {
				return true, ""
			}
			return true, block[1]
		}
	}
	for _, mark := range &lineMarks {
		if startsWith(mark) {
			return true, ""
		}
	}
	return len(line) == 1, ""
}
