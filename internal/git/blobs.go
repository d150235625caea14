package git

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// MaxBlob is the size past which Blobs does not load a blob. Neither source
// code nor notes written by hand come near it.
const MaxBlob = 8 << 20

// Blobs calls each, in order, with the position and content of every named blob
// that is present. An empty name is skipped, and so is a blob that is missing, as in a
// partial clone: it is never fetched. The content is nil past MaxBlob, and valid only
// during the call.
func (r *Repo) Blobs(ctx context.Context, names []string, each func(i int, data []byte)) error {
	return r.BlobsUpTo(ctx, names, MaxBlob, each)
}

// BlobsUpTo is Blobs with another size in the place of MaxBlob.
func (r *Repo) BlobsUpTo(ctx context.Context, names []string, limit int, each func(i int, data []byte)) error {
	if len(names) == 0 {
		return nil
	}
	names, err := r.withoutPromised(ctx, names)
	if err != nil {
		return err
	}
	var stderr strings.Builder
	cmd := r.command(ctx, "cat-file", "--batch=%(objectsize)", "--buffer")
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(names, "\n")+"\n"), &stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		read := readBlobs(bufio.NewReaderSize(out, 64<<10), len(names), limit, each)
		_ = out.Close() // so that git cannot block on a reader that gave up
		err = cmp.Or(cmd.Wait(), read)
	}
	return failure("cat-file", stderr.String(), err)
}

func readBlobs(in *bufio.Reader, count, limit int, each func(i int, data []byte)) error {
	data := []byte{}
	for i := range count {
		header, err := in.ReadString('\n')
		if err != nil {
			return err
		}
		size, err := strconv.Atoi(strings.TrimSuffix(header, "\n"))
		if err != nil { // "NAME missing"
			continue
		}
		if size > limit {
			if _, err := in.Discard(size + 1); err != nil {
				return err
			}
			each(i, nil)
			continue
		}
		data = slices.Grow(data[:0], size+1)[:size+1]
		if _, err := io.ReadFull(in, data); err != nil {
			return err
		}
		each(i, data[:size])
	}
	return nil
}

// withoutPromised empties the names of the blobs that a partial clone lacks, since git
// stops at the first one that it may not fetch.
func (r *Repo) withoutPromised(ctx context.Context, names []string) ([]string, error) {
	if !r.Partial() {
		return names, nil
	}
	out, err := r.run(ctx, "", "cat-file", "--batch-check=%(objectname)", "--batch-all-objects")
	local, kept := strings.Fields(out), make([]string, len(names)) // git lists them sorted
	for i, name := range names {
		if _, found := slices.BinarySearch(local, name); found {
			kept[i] = name
		}
	}
	return kept, err
}

// IsBlob reports whether data is the content of the named blob.
func IsBlob(data []byte, name string) bool { return blobName(data, name) == name }

// blobName hashes data as a repository does whose objects have names like the given one.
func blobName(data []byte, like string) string {
	sum := sha1.New()
	if len(like) == 2*sha256.Size {
		sum = sha256.New()
	}
	sum.Write([]byte("blob " + strconv.Itoa(len(data)) + "\x00"))
	sum.Write(data)
	return hex.EncodeToString(sum.Sum(nil))
}

// PackDir returns the folder that changes when missing objects are fetched.
func (r *Repo) PackDir() string { return filepath.Join(r.CommonDir, "objects", "pack") }

// Partial reports whether the repository was cloned without some of its objects.
func (r *Repo) Partial() bool {
	packs, _ := os.ReadDir(r.PackDir())
	return slices.ContainsFunc(packs, func(pack os.DirEntry) bool {
		return strings.HasSuffix(pack.Name(), ".promisor")
	})
}

// IsBinary applies git's own test to the content of a file: a NUL near its start.
func IsBinary[T string | []byte](data T) bool {
	return strings.IndexByte(string(data[:min(len(data), 8000)]), 0) >= 0
}

// ReadFile returns a regular file of the work tree, in the buffer if it fits. It
// returns nothing for any other file, or one too large to be source code.
func (r *Repo) ReadFile(file string, buffer []byte) []byte {
	file = resolve(r.Top, file)
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > MaxBlob {
		return buffer[:0]
	}
	opened, err := os.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or Go sets and unsets that flag, in four calls
	if err != nil {
		return buffer[:0]
	}
	defer opened.Close()
	buffer = slices.Grow(buffer[:0], int(info.Size()))[:info.Size()]
	n, _ := io.ReadFull(opened, buffer)
	return buffer[:n]
}
