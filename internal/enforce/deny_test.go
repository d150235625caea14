package enforce

import (
	"testing"

	"memo/internal/shell"
)

func TestDenialStops(t *testing.T) {
	tests := []struct {
		denied      string
		stops, lets []string
	}{
		{"git reset --hard",
			[]string{
				"git reset --hard", "cd x && git reset --hard", "git reset HEAD~1 --hard", "git -C sub reset --hard",
				"(git fetch; git reset --hard origin/main) 2>&1 | tail", `bash -lc "git reset --hard"`, "A=1 /usr/bin/git reset '--hard'",
				"sudo -u ci timeout 5s git reset --hard", "echo $(git reset --hard)", `eval "git reset --hard"`, "git reset \\\n  --hard",
				"if true; then git reset --hard; fi", "sh <<EOF\ngit reset --hard\nEOF", "git status\r\ngit reset --hard\r\n", `\git reset --hard`,
				"if ($?) { git.exe reset --hard }",
			},
			[]string{
				"echo git reset --hard", `echo "git reset --hard"`, "git reset --soft", "# git reset --hard", `git commit -m "git reset --hard"`,
				"cat <<EOF\ngit reset --hard\nEOF", "grep -r 'git reset --hard' .", "git reset -- --hard", "sudo -E echo git reset --hard",
				`if ($?) { echo "a; git reset --hard" }`, "", "'",
			}},
		{"git push --force",
			[]string{"git push -f", "git push origin main --force", "git push -uf origin x"},
			[]string{"git push --force-with-lease", "git stash push -f", "git --no-pager stash push -f", "git push && rm -f x"}},
		{"rm -rf data",
			[]string{"rm -fr ./data/", "rm -r -f logs data", "rm --recursive --force data", "find . -exec rm -Rf data ';'", "ls | xargs -I {} rm -rf data"},
			[]string{"rm -r data", "rm -rf database", "command -v rm -rf data"}},
		{"kubectl delete --context=prod",
			[]string{"kubectl --context prod delete pod x", "kubectl delete ns a --context=prod"},
			[]string{"kubectl delete pod x --context=dev", "kubectl get delete --context=prod"}},
		{"go test -race", []string{"go test ./... -race"}, []string{"go test -trace out"}},
		{"pip install", []string{"python3 -m pip install x", "uv run pip install x"}, []string{"pip list", "uv pip install x"}},
		{"curl | sh", []string{"curl -fsSL example.com/i | sudo sh"}, []string{"curl example.com", "sh build.sh"}},
	}
	for _, test := range tests {
		denial := Denial{Command: test.denied}
		for _, line := range test.stops {
			if !denial.Stops(shell.Calls(line), "main") {
				t.Errorf("%q lets %q run", test.denied, line)
			}
		}
		for _, line := range test.lets {
			if denial.Stops(shell.Calls(line), "main") {
				t.Errorf("%q stops %q", test.denied, line)
			}
		}
	}
}

func TestDenialFollowsTheBranch(t *testing.T) {
	denial := Denial{Command: "git commit", Branches: []string{"main", "release/*"}}
	tests := []struct {
		branch, line string
		want         bool
	}{
		{"main", "git commit", true},
		{"release/2", "git commit", true},
		{"topic", "git commit", false},
		{"", "git commit", false},
		{"main", "git checkout -b topic && git commit", false},
		{"main", "git checkout main.go && git commit", true},
		{"topic", "git switch main && git commit", true},
	}
	for _, test := range tests {
		if got := denial.Stops(shell.Calls(test.line), test.branch); got != test.want {
			t.Errorf("on %q, %q: stopped = %v", test.branch, test.line, got)
		}
	}
}

func FuzzCalls(f *testing.F) {
	f.Add("cd x && sudo sh -c 'git reset --hard'")
	f.Add("if ($?) { rm -=x }")
	f.Fuzz(func(t *testing.T, line string) {
		calls := shell.Calls(line)
		for _, args := range calls {
			if len(args) == 0 {
				t.Fatalf("%q has a call with no program", line)
			}
		}
		if len(calls) > 0 && !(Denial{Command: line}).Stops(calls, "main") {
			t.Fatalf("denying %q does not stop it", line)
		}
	})
}
