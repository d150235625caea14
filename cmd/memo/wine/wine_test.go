//go:build wine && linux

package wine

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestUnderWine builds memo and this package's tests for Windows, and runs them in a new Wine prefix.
func TestUnderWine(t *testing.T) {
	dir := t.TempDir()
	prefix := filepath.Join(dir, "prefix")
	run := func(env []string, args ...string) string {
		t.Helper()
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Env = env
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%q: %v\n%s", args, err, out)
		}
		return string(out)
	}
	forWindows := append(os.Environ(), "GOOS=windows", "GOARCH=amd64")
	run(forWindows, "go", "build", "-o", dir, "memo/cmd/memo")
	run(forWindows, "go", "test", "-c", "-tags", "wine", "-o", filepath.Join(dir, "tests.exe"))

	inWine := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "LANG=C.UTF-8", "WINEPREFIX=" + prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml="}
	t.Cleanup(func() { run(inWine, "wineserver", "--wait") })
	run(inWine, "wineboot", "--init")

	// Go takes its random numbers from a library that Wine 8 lacks. This one forwards to the older call.
	library := filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll")
	if _, err := os.Stat(library); err != nil {
		exports := filepath.Join(dir, "exports.def")
		if err := os.WriteFile(exports, []byte("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		run(nil, "ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, exports)
	}
	out := run(append(inWine, "WINEPATH=Z:"+strings.ReplaceAll(dir, "/", `\`)), "wine", filepath.Join(dir, "tests.exe"), "-test.v")
	if !strings.Contains(out, "--- PASS") {
		t.Error("no test ran")
	}
	t.Log(out)
}
