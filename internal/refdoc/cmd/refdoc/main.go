// Refdoc writes the reference pages of the whole catalog to a directory.
package main

import (
	"log"
	"os"

	"runnel.example/runnel/catalog"
	"runnel.example/runnel/internal/refdoc"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: refdoc DIRECTORY")
	}
	if err := refdoc.Write(os.Args[1], refdoc.Pages(catalog.All)); err != nil {
		log.Fatal(err)
	}
}
