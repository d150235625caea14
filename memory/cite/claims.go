package cite

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/cache"
	"memo/memory/stamp"
)

// Claims are a document's citations as judged against HEAD, in a form that can
// be kept and later held against the work tree with a few system calls.
// They are good while the document, [Checker.Version] and what was watched stay the same.
type Claims []byte

// Claims returns those of each source by its path. If it fails on the symbols,
// which take far longer, it still returns the claims about paths. For watch,
// see Request.
func (c *Checker) Claims(ctx context.Context, sources []Source, watch func(path string)) (map[string]Claims, error) {
	if c.Repo == nil {
		return nil, nil
	}
	head := c.head()
	if head == "" {
		return nil, nil
	}
	leftOut, err := c.Repo.LeftOut(ctx)
	if err != nil {
		return nil, err
	}
	paths, err := c.JudgePaths(ctx, Request{Sources: sources, Commit: head, WithAlive: true, Watch: watch})
	if err != nil {
		return nil, err
	}
	// Only a search of all the code could tell that a live symbol has just gone.
	symbols, err := c.JudgeSymbols(ctx, Request{Sources: sources, Commit: head, Watch: watch})
	claims := map[string]Claims{}
	for _, v := range append(paths.Verdicts, symbols.Verdicts...) {
		if len(v.Places) == 0 || v.State == Alive && slices.ContainsFunc(v.Places, func(p string) bool { return covers(p, leftOut) }) {
			continue
		}
		if v.Ambiguous {
			v.MovedTo = ""
		}
		e := cache.Encoder{Data: claims[v.Source]}
		e.Bool(v.State == Alive)
		e.Text(v.Name)
		if e.Text(v.MovedTo); v.Kind == Symbol {
			v.Places = nil
		}
		e.Texts(v.Places)
		claims[v.Source] = e.Data
	}
	return claims, err
}

// covers reports whether a file or folder is, or holds, one of the sorted files.
func covers(place string, files []string) bool {
	_, is := slices.BinarySearch(files, place)
	i, _ := slices.BinarySearch(files, place+"/")
	return is || i < len(files) && strings.HasPrefix(files[i], place+"/")
}

// A Loss is something cited that is not there.
type Loss struct {
	Name    string
	MovedTo string // its path now, if a commit renamed it
}

// Losses returns what the claims cite that is gone, each thing once. It starts no process.
func (c *Checker) Losses(claims Claims) []Loss {
	var losses []Loss
	seen := map[string]bool{}
	for d := cache.NewDecoder(claims); d.More(); {
		wasAlive, loss, places := d.Bool(), Loss{Name: d.Text(), MovedTo: d.Text()}, d.Texts()
		if seen[loss.Name] {
			continue
		}
		seen[loss.Name] = true
		if slices.ContainsFunc(places, func(place string) bool {
			info, err := os.Lstat(filepath.Join(c.Repo.Top, place))
			return err == nil && (wasAlive || !info.IsDir()) // a removed folder often lingers, with ignored files
		}) {
			continue
		}
		if wasAlive {
			loss.Name = places[0] // a partial name may have moved; this much is certain
		}
		losses = append(losses, loss)
	}
	return losses
}

// Version stamps what the repository says of the past: HEAD, how far back the
// clone reaches and how much of it is checked out.
func (c *Checker) Version() stamp.Stamp {
	if c.Repo == nil {
		return stamp.Missing
	}
	return stamp.Of(c.Repo.ShallowFile()).With(stamp.Of(c.Repo.SparseFile())).WithText(c.head())
}
