package shell

import (
	"strings"
	"testing"
)

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		command, output string
		status, want    Outcome
	}{
		{"go test ./... | tail", "--- FAIL: TestSum (0.00s)\nFAIL\tshop\t0.1s\n", Passed, Failed},
		{"go test ./... | tail", "ok  \tshop/errors\t0.1s", Passed, Passed},
		{"go test ./...", "error: printed by a test that passed", Passed, Passed},
		{"make || true", "make: *** [all] Error 2", Passed, Failed},
		{"pytest; echo done", "=== 2 failed, 9 passed in 1.2s ===\ndone", Passed, Failed},
		{"npm test 2>&1 | tail", "Tests:       1 failed, 4 passed, 5 total", Passed, Failed},
		{"cargo test | tail", "test result: ok. 9 passed; 0 failed", Passed, Passed},
		{"task lint | head", "[lint:go] a/b.go:3:2: result is never used (unparam)", Passed, Failed},
		{"yq . a.yml | head", "bash: line 1: yq: command not found", Passed, Failed},
		{"./report | head", "We retried, and in 3 failed runs the cause was the same", Passed, Passed},
		{"go build", "# shop\n./a.go:3:2: undefined: x\n", Unknown, Failed},
		{"python a.py", "Traceback (most recent call last):\nKeyError: 'x'", Unknown, Failed},
		{"bash -lc 'cargo build'", "error[E0425]: cannot find value", Unknown, Failed},
		{"cat ci.log | tail", "error: disk full", Unknown, Passed},
		{"timeout 5 cat ci.log | tail", "error: disk full", Passed, Passed},
		{"docker logs db | tail", "FATAL: role is missing", Passed, Passed},
		{"bash -lc 'git diff'", "+panic: oops\npanic: oops", Unknown, Passed},
		{"grep absent notes.txt", "", Failed, Unknown},
		{"grep -P x a | head", "grep: invalid option -- P", Passed, Failed},
		{"./check", "", Failed, Failed},
		{"cd web; npm test", "error: logged", Passed, Passed},
		{"git commit -m \"$(cat <<EOF\na | b\nEOF\n)\"", "error: logged by a hook's tests", Passed, Passed},
		{"(make; ls) && ls", "error: no rule", Passed, Failed},
		{"for d in a b; do make $d; done", "error: no rule", Passed, Failed},
		{"sh -c 'make | tail'", "error: no rule", Passed, Failed},
		{"cd web; make &", "error: no rule", Passed, Failed},
		{`find . -exec make {} \;`, "error: no rule", Passed, Failed},
		{"yq . a.yml; make", "bash: yq: command not found", Passed, Failed},
		{"npm test | tail", "error: job 3 failed\nTests: 9 passed, 9 total", Passed, Passed},
		{"go test -v | tail", "error: logged\nPASS\nok  \tshop\t0.1s", Passed, Passed},
		{"go test ./... | tail", "--- FAIL: TestSum\nok  \tshop\t0.1s", Passed, Failed},
		{"pytest | tail", "ERROR a.py\n== 9 passed, 1 error in 1s ==", Passed, Failed},
		{"tsc; mocha | tail", "a.ts(3,1): error TS2304: no x\n9 passing", Passed, Failed},
		{"make all | tail", "9 passing\nerror: no rule", Passed, Failed},
	} {
		if got := Judge(c.command, c.output, c.status); got != c.want {
			t.Errorf("Judge(%q, %q, %d) = %d, want %d", c.command, c.output, c.status, got, c.want)
		}
	}
}

func TestReadFailure(t *testing.T) {
	for _, c := range []struct {
		command, output, prefix, signature string
		cause                              Cause
	}{
		{"cd web && npm run e2e -- --headed", "Exit code 1\n> e2e\nError: connect ECONNREFUSED 127.0.0.1:5432\n1 failed", "npm run e2e", "Error: connect ECONNREFUSED", Setup},
		{"sudo terraform plan --fast /srv/x", "unknown flag: --fast\n\nUsage: terraform plan\n\nFlags:\n  -a\n  -b", "terraform plan", "unknown flag: --fast", Usage},
		{"python3 -m pytest tests/a.py", "Traceback (most recent call last):\n  File \"a.py\"\nModuleNotFoundError: No module named 'yaml'", "pytest", "ModuleNotFoundError: No module named 'yaml'", Setup},
		{"psql billing", `psql: error: FATAL: role "some one" does not exist in /var/db/12`, "psql", "psql: error: FATAL: role * does not exist in", Other},
		{"make fmt && fd x", "formatted\nzsh:1: command not found: fd", "fd", "command not found: fd", Setup},
		{"npx eslint .", "src/a.js\n  3:1  error  Unexpected console statement  no-console\n1 problem", "eslint", "no-console", Lint},
		{"ruff check", "app/a.py:1:8: F401 [*] `os` imported but unused\nFound 1 error.", "ruff check", "F401", Lint},
		{"cargo clippy", "error: unneeded `return`\n  = note: `-D clippy::needless-return` implied by `-D warnings`", "cargo clippy", "clippy::needless-return", Lint},
		{"go test", "    a_test.go:9: want (nil)\n--- FAIL: TestSum (0.01s)\nFAIL", "go test", "--- FAIL: TestSum", Code},
		{"go test", "--- FAIL: TestSum (0.01s)\n    a_test.go:9: dial tcp [::1]:5432: connection refused\nFAIL", "go test", "dial tcp * connection refused", Setup},
		{"psql", "FATAL: authentication failed for user me", "psql", "FATAL: authentication failed for user", Other},
		{"tsc", "src/a.ts(3,1): error TS2304: Cannot find name 'x'.", "tsc", "error TS2304: Cannot find name", Code},
		{"bun test", "error: logged by another\n(fail) sums up\n8 pass\n1 fail", "bun test", "(fail) sums up", Code},
		{"go test | tail -1", "FAIL", "go test", "", Code},
		{"ssh box ./deploy.sh", "Welcome\nto\nthe\nbox", "deploy.sh", "", Other},
	} {
		f := ReadFailure(c.command, c.output)
		if f.Prefix != c.prefix || f.Signature != c.signature || f.Cause != c.cause {
			t.Errorf("%q: got %+v", c.command, f)
		}
		if f.Signature != "" && !Shows(c.output, f.Signature) {
			t.Errorf("%q does not show its own signature", c.output)
		}
	}
}

func TestShows(t *testing.T) {
	const output = "\x1b[31mError\x1b[0m: port 8080  is already bound\nafter a timeout"
	for symptom, want := range map[string]bool{
		"port * is already bound": true, "PORT 8080 IS": true, "bound * after": false, "bound * port": false, "timeout": false, "*": false, "": false,
	} {
		if Shows(output, symptom) != want {
			t.Errorf("%q: want %v", symptom, want)
		}
	}
}

func FuzzReadFailure(f *testing.F) {
	f.Add("make lint | tail", "[lint] a/b.go:1:2: bad (rule)\nzsh:1: no matches found: 'x y'\n1:2 error a  b\nFound 1 error")
	f.Fuzz(func(t *testing.T, command, output string) {
		Judge(command, output, Passed)
		Shows(output, command)
		if failure := ReadFailure(command, output); failure.Cause != Lint && strings.ContainsAny(failure.Signature, "/\\\n") {
			t.Errorf("the signature %q has a path", failure.Signature)
		}
	})
}
