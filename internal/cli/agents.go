package cli

import (
	"os"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"memo/internal/host"
	"memo/internal/install"
	"memo/internal/mcp"
)

func (a *app) hookCommand() *cobra.Command {
	var via string
	cmd := &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer one event of an agent's hooks",
		Long: `Read one hook event from standard input and print the host's reply, if there is
anything to say. Agents run this; memo install sets it up.

HOST is one of: ` + hostNames() + `.
A hook always exits 0, is silent about its own troubles, and gives up within a second,
or the duration in MEMO_HOOK_TIMEOUT; only the check for a denied command may take
up to eight seconds. memo status shows the last error.`,
		Example:   `  echo '{"hook_event_name":"UserPromptSubmit","prompt":"fix the retry loop"}' | memo hook claude`,
		ValidArgs: host.Agents().Names(),
		// Settings are shared by teammates whose memo may be older than a flag.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			if isTerminal(a.Stdin) {
				return cmd.Help()
			}
			patience, _ := time.ParseDuration(os.Getenv("MEMO_HOOK_TIMEOUT"))
			options := host.Options{Workspace: a.options(), Agent: defaultAgent(""), Via: via, Patience: max(patience, 0), Warm: startInBackground}
			options.Workspace.Warn = nil
			host.Run(cmd.Context(), install.Invoked(args), a.Stdin, a.Stdout, options)
			return nil
		},
	}
	cmd.Flags().StringVar(&via, "via", "", "the `way` that a hook which is not the project's was installed: global or plugin")
	return cmd
}

func startInBackground(dir string, args ...string) {
	if self, err := os.Executable(); err == nil {
		cmd := exec.Command(self, args...)
		cmd.Dir = dir
		_ = cmd.Start() // if not, the next command that a person runs builds the cache
	}
}

func (a *app) mcpCommand() *cobra.Command {
	var agent string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve memory to an agent over MCP",
		Long: `Serve the tools search, read, save, retire, recheck and check over the Model Context Protocol, on
standard input and output, for the repository around the current folder. An agent's host
starts this; memo install tells it to.`,
		Example: `  memo install claude
  memo mcp --agent reviewer`,
		Args: onlyFlags,
		RunE: func(cmd *cobra.Command, _ []string) error {
			server := mcp.Server{Version: a.Version, Workspace: a.options(), Agent: defaultAgent(agent)}
			return server.Serve(cmd.Context(), a.Stdin, a.Stdout)
		},
	}
	a.agentFlag(cmd, &agent, "save lessons for this `agent` unless a call names another")
	return cmd
}
