package main

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMCPTakesArgumentsAsModelsSendThem(t *testing.T) {
	c := startMCP(t).handshake()
	c.want("search", `null`, `^No lesson`)
	for name, paths := range map[string]string{
		"json": `"[\"src/*.{go,md}\", \"db/**\"]"`, "python": `"['src/*.{go,md}', 'db/**']"`,
		"commas": `"src/*.{go,md}, db/**"`, "lines": `"src/*.{go,md}\ndb/**"`,
	} {
		c.want("save", `{"description":"Kilns crack","name":"`+name+`","type":null,"lesson":null,"pin":"","force":"True","paths":`+paths+`}`, `^Added shared/`+name)
		c.want("read", `{"lesson":"`+name+`","page":"1"}`, `(?m)^paths: \["src/\*\.\{go,md\}", "db/\*\*"\]$`)
	}
	c.want("save", `{"lesson":"json","symptoms":"[ERROR] cold, wet [kiln]","commands":"make glaze"}`, `^Updated`)
	c.want("read", `{"lesson":"json"}`, `(?s)commands: \["make glaze"\].*symptoms: \["\[ERROR\] cold, wet \[kiln\]"\]`)
	c.want("save", `{"lesson":"json","paths":"null","symptoms":[404,null,"wet clay"]}`, `^Updated`)
	c.want("read", `{"lesson":["json"]}`, `(?s)paths: \["src/.*symptoms: \["404", "wet clay"\]`)
	c.want("read", `{"lesson":["json","lines"]}`, `^error: lesson must be of type string$`)
	c.want("save", `{"lesson":"json","paths":{"a":1}}`, `^error: paths must be of type array$`)
	c.want("save", `{"lesson":"json","paths":"[object Object]"}`, `^error: paths arrived as the text "\[object Object\]", so its value was lost`)
	c.want("save", `{"lesson":"json","deny":"[object Object],[object Object]"}`, `^error: deny arrived as the text`)
	c.want("save", `{"lesson":"json","symptoms":["[object Object]"]}`, `^Updated`)
	c.want("search", `{"query":"[object Object]"}`, `json`)
	c.want("read", `{"lesson":null}`, `^error: read needs lesson$`)
}

func TestMCPSavesEveryKeyThatAddDoes(t *testing.T) {
	c := startMCP(t).handshake()
	c.want("save", strings.Join([]string{
		`{"description":"Resets lose work","body":"A day of it.","name":"reset","agent":"qa","type":"assumption","pin":true`,
		`"confidence":0.5,"source":"https://example.com/a","commands":["git reset"],"applies_when":["undoing"]`,
		`"deny":["git reset --hard"],"set":{"tags":"[git]","owner":"a: b","none":null}}`}, ","), `Added qa/reset`)
	saved := c.files()["qa/reset.md"]
	for _, line := range []string{"type: assumption", "pinned: true", "confidence: 0.5", "source: https://example.com/a",
		`commands: ["git reset"]`, `applies_when: ["undoing"]`, `deny: ["git reset --hard"]`, "tags: [git]", `owner: "a: b"`} {
		if !strings.Contains(saved, "\n"+line+"\n") || strings.Contains(saved, "none") {
			t.Errorf("want %s in:\n%s", line, saved)
		}
	}
	c.want("save", `{"lesson":"reset","set":{"deny":["true"]}}`, `^error: qa/reset has a deny`)
	c.want("save", `{"lesson":"reset","branches":["never"]}`, `^error: qa/reset has a deny`)
	c.want("save", `{"lesson":"reset","pin":false,"pinned":false,"deny":[],"body":"Two days."}`, `Updated qa/reset`)
	c.want("read", `{"lesson":"reset"}`, `(?s)pinned: true.*deny: .*Two days`)

	c.want("save", `{"description":"My tunnel is on port 9","private":true}`, `Added`)
	c.want("save", `{"description":"I like tabs","global":true}`, `Added global:`)
	c.must("git", "add", "-A")
	if found, _, _ := c.try("git", "grep", "--cached", "-ie", "tunnel", "-e", "tabs"); found != "" {
		t.Errorf("git would share %s", found)
	}
}

func TestMCPFindsItsProjectAmongTheClientsRoots(t *testing.T) {
	saves := 0
	save := func() string {
		saves++
		return fmt.Sprintf(`"name":"save","arguments":{"description":"Exports time out on shard %d","force":true}`, saves)
	}
	v, other := newVictim(t, t.TempDir()), newVictim(t, t.TempDir())
	roots := func(dirs ...string) string {
		list := []string{`{"uri":"https://example.com/a"}`}
		for _, dir := range dirs {
			list = append(list, fmt.Sprintf(`{"uri":%q}`, &url.URL{Scheme: "file", Path: dir}))
		}
		return `{"roots":[` + strings.Join(list, ",") + `]}`
	}
	c := startMCPIn(v, v.home).handshake()
	c.want("save", `{"description":"Exports time out"}`, `^error: nothing was changed: .*is no project`)
	c.want("search", `{}`, `^Note: .*is no project`)

	// With the handshake, the server sends a request of its own.
	c = startMCPIn(v, v.home)
	c.send("initialize", `"protocolVersion":"2025-06-18","capabilities":{"roots":{}},"clientInfo":{"name":"test","version":"1"}`)
	c.receive()
	fmt.Fprintln(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	saveWith := func(answer string) string {
		c.send("tools/call", save())
		var request struct {
			ID     int
			Method string
		}
		line, err := c.out.ReadBytes('\n')
		if err != nil || json.Unmarshal(line, &request) != nil || request.Method != "roots/list" {
			t.Fatalf("the server said %s", line)
		}
		fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,%s}`+"\n", request.ID, answer)
		return c.receive().Content[0].Text
	}
	for _, step := range []struct{ answer, want string }{
		{`"error":{"code":-32601,"message":"not supported"}`, "is no project"},
		{`"result":` + roots(v.home), "is no project"},
		{`"result":` + roots(other.top, v.top), "several projects"},
		{`"result":` + roots(t.TempDir(), v.top), "Added"},
		{`"result":` + roots(other.top, v.top), "Added"}, // only one has memory
	} {
		if got := saveWith(step.answer); !strings.Contains(got, step.want) {
			t.Errorf("with %s: %q, want %q", step.answer, got, step.want)
		}
	}

	// Without it, the client is told to call again with them.
	c = startMCPIn(v, v.home)
	c.meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"roots":{}}}`
	c.send("tools/call", save())
	if asked := c.receive().InputRequests; asked["roots"].Method != "roots/list" {
		t.Fatalf("the server asked for %v", asked)
	}
	c.send("tools/call", save()+`,"inputResponses":{"roots":`+roots(v.top)+`}`)
	c.receive()
	if saved := strings.Count(v.files()["shared/MEMORY.md"], ".md)"); saved != 3 {
		t.Errorf("%d lessons were saved, want 3", saved)
	}
	for _, dir := range []string{v.home, other.top} {
		if _, err := os.Stat(filepath.Join(dir, ".claude")); err == nil {
			t.Errorf("memory was written to %s", dir)
		}
	}
}
