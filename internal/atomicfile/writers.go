package atomicfile

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// errBeingSaved is the ErrChanged of a file that an editor has open in order to save it in place.
// What it writes from then on would go to the file that was replaced, and be lost.
var errBeingSaved = fmt.Errorf("%w, which still has it open for writing", ErrChanged)

// saveTime is ample for an editor that has not stalled to write and close a file.
const saveTime = 200 * time.Millisecond

// check waits for a save in progress, and returns an error unless the path then holds content.
func check(path string, content []byte) error {
	for start := time.Now(); content != nil && isOpenForWriting(path); time.Sleep(saveTime / 20) {
		if time.Since(start) > saveTime {
			return errBeingSaved
		}
	}
	if !Holds(path, content) {
		return ErrChanged
	}
	return nil
}

// isOpenAndEmpty stands in for isOpenForWriting where the system does not answer that. It asks
// lsof, which is slow, and so only about a file that is empty, as one is when a save begins.
func isOpenAndEmpty(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.Size() > 0 {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	processes, _ := exec.CommandContext(ctx, "lsof", "-t", "--", path).Output() // it fails if there are none
	return len(processes) > 0
}
