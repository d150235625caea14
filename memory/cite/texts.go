package cite

import (
	"slices"

	"memo/internal/git"
	"memo/internal/git/timeline"
)

// readFiles calls each with the text of every file that is still wanted when its turn comes.
// A file that is on disk as it is asked for is read from there, and the rest from git in one batch.
func (s *survey) readFiles(files []git.TrackedFile, wanted func(git.TrackedFile) bool, each func(f git.TrackedFile, text string)) {
	var later []git.TrackedFile
	var data []byte
	for _, f := range files {
		if f.Blob == "" || !wanted(f) || s.ctx.Err() != nil {
			continue
		}
		if f.Blob == git.Unhashed || s.blobNow(f.Path) == f.Blob {
			if data = s.repo.ReadFile(f.Path, data); f.Blob == git.Unhashed || git.IsBlob(data, f.Blob) {
				each(f, string(data))
				continue
			}
		}
		later = append(later, f)
	}
	later = filter(later, wanted)
	blobs := make([]string, len(later))
	for i, f := range later {
		blobs[i] = f.Blob
	}
	s.readBlobs(blobs, func(i int, data []byte) { each(later[i], string(data)) })
	s.fail(s.ctx.Err())
}

// texts returns what some files hold. One that the clone lacks is left out.
func (s *survey) texts(files []git.TrackedFile) map[git.TrackedFile]string {
	texts, asked := map[git.TrackedFile]string{}, map[git.TrackedFile]bool{}
	files = slices.DeleteFunc(slices.Clone(files), func(f git.TrackedFile) bool {
		defer func() { asked[f] = true }()
		return asked[f]
	})
	s.readFiles(files, func(git.TrackedFile) bool { return true }, func(f git.TrackedFile, text string) { texts[f] = text })
	return texts
}

// blobNow returns the blob that is at a path now, or "".
func (s *survey) blobNow(file string) string {
	if change, isPending := s.pendingAt(file); isPending {
		return change.After
	}
	return s.past.At(s.past.File(file), s.tip).Blob
}

// heir returns a file as it is now, under any new name, and watches it. It has no Path if it is gone.
func (s *survey) heir(f timeline.PathHistory) git.TrackedFile {
	file := f.Path
	if !s.hasFile(f) {
		if file = s.follow(f); file == "" {
			return git.TrackedFile{}
		}
	}
	if s.inWorkTree() {
		s.watch(file)
	}
	return git.TrackedFile{Path: file, Blob: s.blobNow(file)}
}
