package memory

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// ErrTooLarge means that a file is over MaxFileSize.
var ErrTooLarge = errors.New("is over the limit of 4 MB; split it or move it out of memory")

// Lesson reads a listed file as a lesson.
func (s *Store) Lesson(file File) (*Lesson, error) {
	d, err := s.Document(file)
	if err != nil {
		return nil, err
	}
	return NewLesson(d), nil
}

// Document reads a listed file.
func (s *Store) Document(file File) (*Document, error) {
	raw, err := s.Bytes(file)
	if err != nil {
		return nil, err
	}
	return Decode(file.Path(), raw)
}

// Bytes returns the content of a listed file as it is on disk.
func (s *Store) Bytes(file File) ([]byte, error) {
	return readFile(file.Path(), s.Abs(file.Path()), MaxFileSize)
}

// Read reads any Markdown file in the repository or a root. It fails with
// ErrOutside for one that lies elsewhere.
func (s *Store) Read(path string) (*Document, error) {
	raw, err := s.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	return Decode(path, raw)
}

// ReadBytes is Read without the decoding. On success the result is not nil.
func (s *Store) ReadBytes(path string) ([]byte, error) { return s.ReadUpTo(path, MaxFileSize) }

// ReadUpTo is ReadBytes with another size past which it fails with ErrTooLarge.
func (s *Store) ReadUpTo(path string, limit int) ([]byte, error) {
	abs, err := s.Resolve(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(abs); err == nil && !info.Mode().IsRegular() { // opening a pipe would hang
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return readFile(path, abs, limit)
}

func readFile(path, abs string, limit int) (raw []byte, err error) {
	defer func() {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = fmt.Errorf("%s cannot be read: %w", path, failed.Err)
		}
	}()
	file, err := os.Open(abs)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > int64(limit) {
		return nil, fmt.Errorf("%s %w", path, ErrTooLarge)
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(file)
	return content.Bytes(), err
}
