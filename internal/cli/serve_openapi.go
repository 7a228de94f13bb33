package cli

import (
	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/api/openapi"
	"runnel.example/runnel/internal/server"
)

func openAPICommand() *cobra.Command {
	return &cobra.Command{
		Use:   "openapi",
		Short: "Print the OpenAPI file of the server's REST API",
		Args:  needs(),
		RunE: func(*cobra.Command, []string) error {
			file, err := openapi.Describe(server.Routes(), ownVersion())
			if err != nil {
				return err
			}
			return say(string(file) + "\n")
		},
	}
}
