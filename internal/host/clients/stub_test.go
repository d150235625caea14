//go:build clients

package clients

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

// A call is one use of a tool by the scripted model.
type call struct {
	tool      string
	namespace string
	input     string // a JSON object, or free text for a tool that takes that
	says      string // with no tool, the reply that ends the turn
	fillsUp   bool   // the reply claims that the context window is full
	size      int    // or else the tokens that it claims the conversation to have
	// inputFor, if set, gives the input from what the client has said.
	inputFor func(request string) string
}

func (c call) text() string { return quote(cmp.Or(c.says, "Done.")) }

// tokens is the size of the conversation, as the reply reports it.
func (c call) tokens() int {
	if c.fillsUp {
		return 900_000
	}
	return max(c.size, 1)
}

// A script is what the model does in the conversation whose prompt has the marker.
type script struct {
	marker   string
	calls    []call
	requests []string // what the client sent
}

// A stub stands in for a model's API. It makes the next call of a script on each
// request, and ends the turn when there is none.
type stub struct {
	mu      sync.Mutex
	scripts []*script // a parent before its subagent, whose marker it also holds
	replies int
}

func (s *stub) play(scripts ...*script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts = scripts
}

func (s *stub) next(request string) (c call, id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies++
	id = fmt.Sprint("stub_", s.replies)
	for _, script := range s.scripts {
		if !strings.Contains(request, script.marker) || !strings.Contains(request, `"tools"`) {
			continue
		}
		script.requests = append(script.requests, request)
		if len(script.calls) > 0 {
			c, script.calls = script.calls[0], script.calls[1:]
		}
		if c.inputFor != nil {
			c.input = c.inputFor(request)
		}
		break
	}
	return c, id
}

func (s *stub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	switch c, id := s.next(string(body)); {
	case strings.HasSuffix(r.URL.Path, "/messages"):
		anthropicReply(w, c, id)
	case strings.HasSuffix(r.URL.Path, "/responses"):
		openAIReply(w, c, id)
	case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		geminiReply(w, c)
	case strings.HasSuffix(r.URL.Path, ":generateContent"): // a summary
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"candidates":[{"content":{"role":"model","parts":[{"text":"<state_snapshot>Done.</state_snapshot>"}]},"finishReason":"STOP"}]}`)
	default:
		http.NotFound(w, r)
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func send(w io.Writer, event, fields string, args ...any) {
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", event, fmt.Sprintf(fields, args...))
}

func anthropicReply(w io.Writer, c call, id string) {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":`+c.text()+"}", "end_turn"
	if c.tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, "toolu_"+id, c.tool)
		delta, stop = `{"type":"input_json_delta","partial_json":`+quote(c.input)+"}", "tool_use"
	}
	send(w, "message_start", `,"message":{"id":%q,"type":"message","role":"assistant","model":"stub","content":[],"usage":{"input_tokens":%d,"output_tokens":1}}`, id, c.tokens())
	send(w, "content_block_start", `,"index":0,"content_block":%s`, block)
	send(w, "content_block_delta", `,"index":0,"delta":%s`, delta)
	send(w, "content_block_stop", `,"index":0`)
	send(w, "message_delta", `,"delta":{"stop_reason":%q},"usage":{"output_tokens":1}`, stop)
	send(w, "message_stop", "")
}

func openAIReply(w io.Writer, c call, id string) {
	item := `"type":"message","role":"assistant","content":[{"type":"output_text","text":` + c.text() + "}]"
	switch named := fmt.Sprintf(`"call_id":%q,"name":%q`, id, c.tool); {
	case c.namespace != "":
		item = fmt.Sprintf(`"type":"function_call",%s,"namespace":%q,"arguments":%s`, named, c.namespace, quote(c.input))
	case json.Valid([]byte(c.input)):
		item = fmt.Sprintf(`"type":"function_call",%s,"arguments":%s`, named, quote(c.input))
	case c.tool != "":
		item = fmt.Sprintf(`"type":"custom_tool_call",%s,"input":%s`, named, quote(c.input))
	}
	send(w, "response.created", `,"response":{"id":%q}`, id)
	send(w, "response.output_item.done", `,"item":{%s}`, item)
	send(w, "response.completed", `,"response":{"id":%q,"usage":{"input_tokens":%d,"output_tokens":0,"total_tokens":%[2]d}}`, id, c.tokens())
}

func geminiReply(w io.Writer, c call) {
	part := `{"text":` + c.text() + "}"
	if c.tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, c.tool, c.input)
	}
	fmt.Fprintf(w, `data: {"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":%d}}`+"\n\n", part, c.tokens())
}
