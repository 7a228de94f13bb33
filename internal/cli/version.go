package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/engine/plan"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  needs(),
		RunE:  func(*cobra.Command, []string) error { return say("runnel " + version() + "\n") },
	}
}

// version is what the Go toolchain stamped from the tag or the commit.
func version() string {
	name := "devel"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" && build.Main.Version != "(devel)" {
		name = build.Main.Version
	}
	return fmt.Sprintf("%s (follows NiFi %s; %s %s/%s)", name, plan.ReferenceVersion, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
