package cli

import (
	"github.com/spf13/cobra"

	"memo/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	var agent string
	cmd := &cobra.Command{
		Use:     "mcp",
		GroupID: groupAgents,
		Short:   "Serve memory to an agent over MCP",
		Long: `Serve the tools search, read, save, retire and check over the Model Context Protocol, on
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
