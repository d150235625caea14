package cli

import "memo/memory/workspace"

// labels names each lesson by its ref, or by its path where two have one ref, as
// lessons in different roots may.
func labels[T any](lessons []T, names func(T) (ref, path string)) []string {
	holders := make(map[string]int, len(lessons))
	for _, lesson := range lessons {
		ref, _ := names(lesson)
		holders[ref]++
	}
	made := make([]string, len(lessons))
	for i, lesson := range lessons {
		ref, path := names(lesson)
		if made[i] = ref; holders[ref] > 1 {
			made[i] = path
		}
	}
	return made
}

// inRoot names a lesson's root unless it is the home root, so that nobody takes a
// lesson in a private root for one that the team will get.
func inRoot(w *workspace.Workspace, lesson string) string {
	if file, known := w.Store.Classify(lesson); known && file.Folder.Root.Path != w.Store.Home().Path {
		return " in " + file.Folder.Root.Path
	}
	return ""
}
