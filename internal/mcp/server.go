// Package mcp serves memory to agents over the Model Context Protocol.
//
// Its tools are a front end like the command line: each parses its arguments,
// calls one operation of a workspace and words the result. Results are text
// alone, the one form that both Claude Code and Gemini CLI show to the model.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"memo/internal/plain"
	"memo/memory"
	"memo/memory/workspace"
)

// instructions fit the 250 characters of them that Codex shows up front.
const instructions = "Lessons learned in this repository. Search before a task, and confirm that what a lesson names still exists. " +
	"Save only what doing the task taught you. Update a lesson rather than add a rival; retire a wrong one."

// A Server answers one client.
type Server struct {
	Version string
	// Workspace is opened anew for each call, so that every call sees the files
	// and settings as they are. Its Warn is replaced.
	Workspace memory.Options
	// Agent is whose lessons are saved when a call names nobody.
	Agent string
}

// Serve reads requests from in until it ends, and writes the replies to out.
func (s Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "memo", Version: s.Version}, &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	s.addTools(server)
	return server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: leftOpen{out}})
}

type leftOpen struct{ io.Writer }

func (leftOpen) Close() error { return nil }

// A tool is what a client is told of one. Every word is paid for in each
// conversation, so schemas are written out instead of inferred from types.
type tool struct {
	name, description string
	properties        string // the members of the schema's "properties"
	required          []string
	writes            bool
	// stray, if set, finds a place among the properties for an argument that is not one of them.
	stray func(name string, value json.RawMessage) (object, bool)
}

func (t tool) definition() *sdk.Tool {
	schema, _ := json.Marshal(struct {
		Type       string          `json:"type"`
		Properties json.RawMessage `json:"properties"`
		Required   []string        `json:"required,omitempty"`
	}{"object", json.RawMessage("{" + t.properties + "}"), t.required})
	annotations := &sdk.ToolAnnotations{ReadOnlyHint: !t.writes, OpenWorldHint: new(false)}
	if t.writes {
		annotations.DestructiveHint = new(false) // whatever is replaced stays in history
	}
	return &sdk.Tool{Name: t.name, Description: t.description, InputSchema: json.RawMessage(schema), Annotations: annotations}
}

// addTool registers run, whose text and warnings reach the model made safe. A
// refusal or a panic is the call's error and never the server's end.
func addTool[Arguments any](s Server, server *sdk.Server, run func(context.Context, *workspace.Workspace, Arguments) (string, error), t tool) {
	server.AddTool(t.definition(), func(ctx context.Context, request *sdk.CallToolRequest) (result *sdk.CallToolResult, _ error) {
		defer func() {
			if cause := recover(); cause != nil {
				result = reply(plain.Line(fmt.Sprint("internal error: ", cause)), true)
			}
		}()
		var notes notes
		options := s.Workspace
		options.Warn = notes.add
		call := func() (string, error) {
			var arguments Arguments
			if err := t.decode(request.Params.Arguments, &arguments); err != nil {
				return "", err
			}
			p, err := openProject(ctx, request, options)
			if err != nil {
				return "", err
			}
			switch saved, _ := any(arguments).(saveArguments); {
			case p.doubt == nil || saved.Global:
			case t.writes:
				return "", fmt.Errorf("nothing was changed: %w", p.doubt)
			default:
				notes.add(p.doubt.Error())
			}
			return run(ctx, p.Workspace, arguments)
		}
		text, err := call()
		if errors.Is(err, errAskRoots) {
			return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{rootsRequest: &sdk.ListRootsParams{}}}, nil //nolint:staticcheck // see openProject
		} else if err != nil {
			text = plain.Cut(plain.Line(err.Error()), longestMessage)
		}
		return reply(notes.String()+text, err != nil), nil
	})
}

func reply(text string, failed bool) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: strings.TrimSpace(plain.Text(text))}}, IsError: failed}
}

const (
	// longestMessage bounds an error or a note that quotes its input.
	longestMessage = 600
	mostNotes      = 5
)

// notes gathers the warnings of one call.
type notes struct {
	lock     sync.Mutex
	messages []string
}

func (n *notes) add(message string) {
	n.lock.Lock()
	defer n.lock.Unlock()
	n.messages = append(n.messages, message)
}

func (n *notes) String() string {
	var text strings.Builder
	for i, message := range n.messages {
		if i == mostNotes {
			fmt.Fprintf(&text, "Note: %d more notes are left out.\n", len(n.messages)-i)
			break
		}
		fmt.Fprintf(&text, "Note: %s\n", plain.Cut(plain.Line(message), longestMessage))
	}
	return text.String()
}
