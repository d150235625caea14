//go:build clients

// Package clients drives real agent clients against a scripted model, and checks
// what they send it. docs/agents.md says how to run it.
package clients

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Where things are inside the sandbox.
const (
	modules    = "/opt/clients/node_modules"
	memoDir    = "/opt/memo"
	pluginsDir = "/opt/plugins" // the top of memo's repository
	systemPath = "/opt/node/bin:/usr/bin:/bin"
)

func TestMain(m *testing.M) {
	if self, _ := os.Executable(); filepath.Dir(self) == "/opt/test" {
		os.Exit(m.Run())
	}
	if err := runInSandbox(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runInSandbox runs this test binary again with no environment, no network but
// its own loopback, and none of the machine's files but its programs. So a client
// can find no account or settings, and can reach nothing but the stub.
func runInSandbox() error {
	clients := os.Getenv("MEMO_CLIENTS")
	if clients == "" {
		return errors.New("set MEMO_CLIENTS to the npm prefix that holds the clients; see docs/agents.md")
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	node, err := exec.LookPath("node")
	if err == nil {
		node, err = filepath.EvalSymlinks(node)
	}
	if err != nil {
		return err
	}
	built, err := os.MkdirTemp("", "memo-clients-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(built)
	if out, err := exec.Command("go", "build", "-o", built, "memo/cmd/memo").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	// Gemini CLI asks who the user is before it installs an extension.
	if err := os.WriteFile(built+"/passwd", []byte("test:x:1000:1000::/work:/bin/bash\n"), 0o666); err != nil {
		return err
	}
	args := []string{
		"--unshare-all", "--die-with-parent", "--new-session", "--clearenv", "--uid", "1000", "--gid", "1000",
		"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/work",
		"--ro-bind", clients, filepath.Dir(modules),
		"--ro-bind", filepath.Dir(filepath.Dir(node)), "/opt/node",
		"--ro-bind", built, memoDir,
		"--ro-bind", "../../..", pluginsDir,
		"--ro-bind", built + "/passwd", "/etc/passwd",
		"--ro-bind", self, "/opt/test/clients.test",
	}
	for _, dir := range []string{"/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ssl/certs"} {
		args = append(args, "--ro-bind-try", dir, dir)
	}
	sandbox := exec.Command("bwrap", append(append(args, "/opt/test/clients.test"), os.Args[1:]...)...)
	sandbox.Stdout, sandbox.Stderr = os.Stdout, os.Stderr
	return sandbox.Run()
}
