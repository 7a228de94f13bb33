// Package runnel builds the runnel command around a catalog of components. To add
// your own, write a main package that passes them beside the standard ones:
//
//	func main() { runnel.Main(append(catalog.All, mine.Reverse)...) }
package runnel

import (
	"os"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/cli"
)

// Main runs the command line with the given types, and exits the process.
func Main(types ...*component.Type) {
	os.Exit(cli.Run(os.Args[1:], types))
}
