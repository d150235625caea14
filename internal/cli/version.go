package cli

import "github.com/spf13/cobra"

// versionCommand is --version for those who type it as a verb.
func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Hidden: true, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			result := struct {
				Version string `json:"version"`
			}{a.Version}
			return a.report(result, func() { a.printf("memo version %s\n", a.Version) })
		},
	}
}
