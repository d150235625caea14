//go:build clients

package clients

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// A client is an agent's program, and how its model spells each tool call.
type client struct {
	name, program string
	host          string       // as memo install calls it, if not by name
	setUp         func(*world) // points it at the stub, and gives the approvals that a user would
	ask           func(prompt string) []string
	resume        func(prompt string) []string // the last conversation

	shell    func(command string) call
	create   func(path, text string) call
	edit     func(path, from, to string) []call
	mcp      func(tool, arguments string) []call
	subagent func(prompt string) []call // nil if hooks do not see subagents
	// compact has a conversation that is compacted, and then calls for the lesson
	// that the prompt does. It is nil if that cannot be driven from outside.
	compact func(w *world, prompt string) *script
	// stayOpen, if set, has the client outlive its turn, as it does when a person uses it.
	stayOpen func(*world)
	// keeps is 1 if compaction spares the present turn, with what hooks said in it.
	keeps int
}

func clients() []client {
	return []client{claude(), codex(), gemini(), copilot(), opencode(), opencode2()}
}

func object(pairs ...string) string {
	fields := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		fields[pairs[i]] = pairs[i+1]
	}
	encoded, _ := json.Marshal(fields)
	return string(encoded)
}

func claude() client {
	ask := func(prompt string) []string {
		return []string{"-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash,mcp__memo,mcp__plugin_memo_memo"}
	}
	return client{
		name: "claude", program: modules + "/@anthropic-ai/claude-code-linux-x64/claude", ask: ask,
		resume: func(prompt string) []string { return append(ask(prompt), "-c") },
		setUp: func(w *world) {
			w.env = append(w.env, "ANTHROPIC_BASE_URL="+w.url, "ANTHROPIC_API_KEY=made-up-key", "DISABLE_TELEMETRY=1",
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1")
		},
		shell: func(command string) call { return call{tool: "Bash", input: object("command", command)} },
		create: func(path, text string) call {
			return call{tool: "Write", input: object("file_path", path, "content", text)}
		},
		edit: func(path, from, to string) []call {
			return []call{
				{tool: "Read", input: object("file_path", path)},
				{tool: "Edit", input: object("file_path", path, "old_string", from, "new_string", to)},
			}
		},
		mcp: func(tool, arguments string) []call {
			return []call{
				{tool: "ToolSearch", input: object("query", "select:mcp__memo__"+tool)},
				{tool: "mcp__memo__" + tool, input: arguments},
			}
		},
		subagent: func(prompt string) []call {
			return []call{{tool: "Agent", input: `{"description":"Review","subagent_type":"reviewer","run_in_background":false,"prompt":` + quote(prompt) + "}"}}
		},
		compact: func(w *world, prompt string) *script {
			w.converse(prompt)
			w.play([]string{"-p", "/compact", "-c"})
			return w.carryOn(prompt)
		},
	}
}

func codex() client {
	ask := func(prompt string) []string { return []string{"exec", "-s", "workspace-write", prompt} }
	patch := func(body string) call {
		return call{tool: "apply_patch", input: "*** Begin Patch\n" + body + "*** End Patch\n"}
	}
	shell := func(command string) call {
		return call{tool: "exec_command", input: `{"login":false,"cmd":` + quote(command) + "}"}
	}
	return client{
		name: "codex", program: modules + "/.bin/codex", setUp: setUpCodex, ask: ask, shell: shell,
		resume: func(prompt string) []string { return []string{"exec", "resume", "--last", prompt} },
		create: func(path, text string) call {
			body := "*** Add File: " + path + "\n"
			for line := range strings.Lines(text) {
				body += "+" + line
			}
			return patch(body)
		},
		edit: func(path, from, to string) []call {
			return []call{patch("*** Update File: " + path + "\n@@\n-" + from + "\n+" + to + "\n")}
		},
		mcp: func(tool, arguments string) []call {
			return []call{{namespace: "mcp__memo", tool: tool, input: arguments}}
		},
		subagent: func(prompt string) []call {
			return []call{
				{namespace: "collaboration", tool: "spawn_agent", input: object("task_name", "review", "message", prompt, "fork_turns", "none")},
				{namespace: "collaboration", tool: "wait_agent", input: "{}"},
			}
		},
		compact: func(w *world, prompt string) *script {
			full := shell("true")
			full.fillsUp = true
			w.converse(prompt, full)
			return w.carryOn(prompt)
		},
	}
}

func setUpCodex(w *world) {
	w.env = append(w.env, "STUB_KEY=made-up-key")
	config := fmt.Sprintf(`model = "gpt-5.5"
model_provider = "stub"
approval_policy = "never"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, remote_plugin = false, apps = false, daemon_auto_start = false, daemon_updates = false, multi_agent_v2 = true }
model_providers.stub = { name = "stub", base_url = "%s/v1", env_key = "STUB_KEY", wire_api = "responses" }
projects.%q.trust_level = "trusted"
`, w.url, w.repo)
	w.write(w.home+"/.codex/config.toml", config)
	approveCodexHooks(w)
}

func approveCodexHooks(w *world) {
	file := w.home + "/.codex/config.toml"
	config := w.run("cat", file)
	for _, hook := range codexHooks(w) {
		if table := fmt.Sprintf("[hooks.state.%q]", hook.Key); !strings.Contains(config, table) {
			config += fmt.Sprintf("\n%s\ntrusted_hash = %q\n", table, hook.CurrentHash)
		}
	}
	w.write(file, config)
}

type codexHook struct{ Key, CurrentHash string }

// codexHooks asks Codex for the list that its /hooks screen offers for approval.
func codexHooks(w *world) []codexHook {
	server := w.command(w.program, "app-server")
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		w.Fatal(err)
	}
	defer func() { _, _ = in.Close(), server.Wait() }() // it ends with its input
	_, _ = io.WriteString(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{"cwds":[`+quote(w.repo)+"]}}\n")
	for decoder := json.NewDecoder(out); ; {
		var message struct {
			ID     int
			Result struct{ Data []struct{ Hooks []codexHook } }
		}
		if err := decoder.Decode(&message); err != nil {
			w.Fatal(err)
		}
		if message.ID == 2 {
			if len(message.Result.Data) == 0 {
				w.Fatal("Codex lists no hooks")
			}
			return message.Result.Data[0].Hooks
		}
	}
}

func gemini() client {
	ask := func(prompt string) []string {
		return []string{"-m", "gemini-2.5-pro", "--approval-mode", "auto_edit", "-p", prompt}
	}
	return client{
		name: "gemini", program: modules + "/.bin/gemini",
		setUp: func(w *world) {
			w.env = append(w.env, "GEMINI_API_KEY=made-up-key", "GOOGLE_GEMINI_BASE_URL="+w.url)
			w.write(w.home+"/.gemini/trustedFolders.json", object(w.repo, "TRUST_FOLDER"))
			w.write(w.home+"/.gemini/settings.json", `{
				"security": {"auth": {"selectedType": "gemini-api-key"}},
				"privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false},
				"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
				"tools": {"useRipgrep": false, "allowed": ["run_shell_command", "mcp_memo_search", "mcp_memo_save"]}}`)
		},
		ask:    ask,
		resume: func(prompt string) []string { return append(ask(prompt), "-r", "latest") },
		keeps:  1,
		compact: func(w *world, prompt string) *script {
			w.converse(aside, w.shell("seq 5000")) // enough to be worth compressing
			full := w.shell("true")
			full.fillsUp = true
			return w.carryOn(prompt, full, w.shell("cat export/retry.go"))
		},
		shell: func(command string) call { return call{tool: "run_shell_command", input: object("command", command)} },
		create: func(path, text string) call {
			return call{tool: "write_file", input: object("file_path", path, "content", text)}
		},
		edit: func(path, from, to string) []call {
			return []call{{tool: "replace", input: object("file_path", path, "old_string", from, "new_string", to, "instruction", "Change it")}}
		},
		mcp: func(tool, arguments string) []call { return []call{{tool: "mcp_memo_" + tool, input: arguments}} },
	}
}

func copilot() client {
	return client{
		name: "copilot", program: modules + "/@github/copilot-linux-x64/copilot",
		setUp: func(w *world) {
			w.env = append(w.env, "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=claude-sonnet-4",
				"COPILOT_PROVIDER_TYPE=anthropic", "COPILOT_PROVIDER_BASE_URL="+w.url, "COPILOT_PROVIDER_API_KEY=made-up-key")
			w.write(w.home+"/.copilot/config.json", `{"trustedFolders":[`+quote(w.repo)+"]}")
		},
		ask:    func(prompt string) []string { return []string{"-p", prompt, "--allow-all-tools"} },
		resume: func(prompt string) []string { return []string{"-p", prompt, "--allow-all-tools", "--continue"} },
		shell: func(command string) call {
			return call{tool: "bash", input: object("command", command, "description", "Run it")}
		},
		create: func(path, text string) call {
			return call{tool: "create", input: object("path", path, "file_text", text)}
		},
		edit: func(path, from, to string) []call {
			return []call{{tool: "edit", input: object("path", path, "old_str", from, "new_str", to)}}
		},
		mcp: func(tool, arguments string) []call { return []call{{tool: "memo-" + tool, input: arguments}} },
		subagent: func(prompt string) []call {
			return []call{{tool: "task", input: object("agent_type", "reviewer", "name", "review", "description", "Review", "prompt", prompt)}}
		},
	}
}

func opencode() client {
	return client{
		name: "opencode", program: modules + "/opencode-linux-x64/bin/opencode",
		setUp: func(w *world) {
			w.env = append(w.env, "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
				"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true")
			w.write(w.home+"/.config/opencode/opencode.json", `{"model":"stub/m","share":"disabled","provider":{"stub":{
				"npm":"@ai-sdk/anthropic","models":{"m":{}},"options":{"apiKey":"made-up-key","baseURL":"`+w.url+`/v1"}}}}`)
		},
		ask:    func(prompt string) []string { return []string{"run", prompt} },
		resume: func(prompt string) []string { return []string{"run", "--continue", prompt} },
		shell: func(command string) call {
			return call{tool: "bash", input: object("command", command, "description", "Run it")}
		},
		create: func(path, text string) call {
			return call{tool: "write", input: object("filePath", path, "content", text)}
		},
		edit: func(path, from, to string) []call {
			return []call{
				{tool: "read", input: object("filePath", path)},
				{tool: "edit", input: object("filePath", path, "oldString", from, "newString", to)},
			}
		},
		stayOpen: func(w *world) {
			w.write(w.home+"/stay", "#!/bin/bash\n"+w.program+" serve --port 4096 & trap 'kill $!' EXIT\n"+
				"until (: </dev/tcp/127.0.0.1/4096) 2>/dev/null; do sleep 0.2; done\n"+
				w.program+` "$@" --attach http://127.0.0.1:4096 && sleep 10`)
			w.program = w.home + "/stay"
		},
		mcp: func(tool, arguments string) []call { return []call{{tool: "memo_" + tool, input: arguments}} },
		subagent: func(prompt string) []call {
			return []call{{tool: "task", input: object("description", "Review", "subagent_type", "reviewer", "prompt", prompt)}}
		},
	}
}

// opencode2 is version 2 of OpenCode, which has other tools and another interface for plugins.
func opencode2() client {
	c := opencode()
	c.name, c.host, c.program = "opencode2", "opencode", modules+"/@opencode/cli-linux-x64/bin/opencode"
	c.ask = func(prompt string) []string { return []string{"run", "--standalone", prompt} }
	c.resume = func(prompt string) []string { return []string{"run", "--standalone", "--continue", prompt} }
	c.stayOpen = nil
	c.shell = func(command string) call { return call{tool: "shell", input: object("command", command)} }
	c.create = func(path, text string) call { return call{tool: "write", input: object("path", path, "content", text)} }
	c.edit = func(path, from, to string) []call {
		return []call{{tool: "edit", input: object("path", path, "oldString", from, "newString", to)}}
	}
	c.mcp = func(tool, arguments string) []call {
		// A server's tools are listed only from the second request on.
		return []call{c.shell("sleep 1"), {tool: "execute", input: object("code", "return await tools.memo."+tool+"("+arguments+")")}}
	}
	c.subagent = func(prompt string) []call {
		return []call{{tool: "subagent", input: object("description", "Review", "agent", "reviewer", "prompt", prompt)}}
	}
	return c
}
