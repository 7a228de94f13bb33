// Package web holds the canvas as it was built into dist/canvas by `make canvas`.
// docs/canvas-code.md describes its source.
package web

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var dist embed.FS

// Canvas returns the built files. There are none if the canvas was not built before the binary.
func Canvas() fs.FS {
	files, _ := fs.Sub(dist, "dist/canvas") // the path is well formed
	return files
}
