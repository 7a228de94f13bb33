package cli

import (
	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/api/openapi"
	"runnel.example/runnel/internal/server"
)

func openAPICommand() *cobra.Command {
	var typeScript bool
	cmd := &cobra.Command{
		Use:   "openapi",
		Short: "Print the OpenAPI file of the server's REST API",
		Args:  needs(),
		RunE: func(*cobra.Command, []string) error {
			if typeScript {
				return say(openapi.TypeScript(server.Routes()))
			}
			file, err := openapi.Describe(server.Routes(), ownVersion())
			if err != nil {
				return err
			}
			return say(string(file) + "\n")
		},
	}
	cmd.Flags().BoolVar(&typeScript, "typescript", false, "print TypeScript declarations instead")
	return cmd
}
