// Runnel runs NiFi flows. See docs/commands.md.
package main

import (
	"runnel.example/runnel"
	"runnel.example/runnel/catalog"
)

func main() { runnel.Main(catalog.All...) }
