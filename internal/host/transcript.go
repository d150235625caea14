package host

import (
	"bytes"
	"os"
)

// transcriptTail holds the last few records, unless a command printed a great deal.
const transcriptTail = 256 << 10

// lastRecord returns what follows the last marker near the end of a host's
// transcript, up to the end of that line. Transcripts are lines of JSON, in whose
// strings quotes are escaped, so no quoted text can pass for a key. Their form is
// no contract: "" must be an answer that the caller can do with.
func lastRecord(transcript, marker string) string {
	info, err := os.Stat(transcript)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	tail := make([]byte, min(info.Size(), transcriptTail))
	_, _ = file.ReadAt(tail, info.Size()-int64(len(tail))) // what is not read matches nothing
	at := bytes.LastIndex(tail, []byte(marker))
	if at < 0 {
		return ""
	}
	record, _, _ := bytes.Cut(tail[at+len(marker):], []byte("\n"))
	return string(record)
}
