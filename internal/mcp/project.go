package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"memo/internal/git"
	"memo/memory"
	"memo/memory/workspace"
)

// rootsRequest is the id under which the client is asked for its roots.
const rootsRequest = "roots"

// firstRoundTrips is the revision from which a server asks for input in a result, and not by a request.
const firstRoundTrips = "2026-07-28"

// A standing is how surely a folder is a project. Hosts start a server that is not tied to
// one project in the home folder, or anywhere.
type standing int

const (
	noProject standing = iota
	plainFolder
	repository
	hasMemory
)

func standingOf(w *workspace.Workspace) standing {
	switch store := w.Store; {
	case store.Detached:
		return hasMemory
	case store.AtHome() || store.Top == filepath.Dir(store.Top): // even with a repository of dotfiles
		return noProject
	case len(store.Roots) > 0:
		return hasMemory
	case git.Of(store) != nil:
		return repository
	}
	return plainFolder
}

// A project is the workspace that a call is about.
type project struct {
	*workspace.Workspace
	// doubt, if set, says why that is only a guess, which will do for reading.
	doubt error
}

// errAskRoots has the call made again with the client's roots.
var errAskRoots = errors.New("the client's roots are needed")

// openProject opens the project that the server was started in, or else the one among the client's roots.
//
//nolint:staticcheck // roots are deprecated, but nothing else tells where a client works
func openProject(ctx context.Context, request *sdk.CallToolRequest, options memory.Options) (project, error) {
	here, err := workspace.Open(ctx, ".", options)
	if err != nil || standingOf(here) >= repository {
		return project{Workspace: here}, err
	}
	listed, asked := request.Params.InputResponses[rootsRequest].(*sdk.ListRootsResult)
	if can := request.ClientCapabilities(); !asked && can != nil && can.RootsV2 != nil {
		if greeted := request.Session.InitializeParams(); greeted == nil || greeted.ProtocolVersion >= firstRoundTrips {
			return project{}, errAskRoots
		}
		listed, _ = request.Session.ListRoots(ctx, nil) // a client that cannot list them names none
	}
	const remedy = "start memo mcp in the project's folder, or run memo add there"
	best, found := noProject, project{here, fmt.Errorf("memo was started in %s, which is no project, and the client names none; %s", here.Store.Dir, remedy)}
	for _, root := range cmp.Or(listed, &sdk.ListRootsResult{}).Roots {
		dir := localFolder(root.URI)
		if dir == "" {
			continue
		}
		w, err := workspace.Open(ctx, dir, options)
		if err != nil {
			return project{}, err
		}
		if rank := standingOf(w); rank > best {
			best, found = rank, project{Workspace: w}
		} else if rank == best && rank > noProject && w.Store.Top != found.Store.Top {
			found.doubt = fmt.Errorf("the client has several projects, such as %s and %s; %s", found.Store.Top, w.Store.Top, remedy)
		}
	}
	return found, nil
}

// localFolder returns the folder that a file URI names on this machine, or "".
func localFolder(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" && parsed.Host != "localhost" {
		return ""
	}
	dir := parsed.Path
	if drive := strings.TrimPrefix(dir, "/"); filepath.VolumeName(drive) != "" { // "/c:/work"
		dir = drive
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return ""
	}
	return dir
}
