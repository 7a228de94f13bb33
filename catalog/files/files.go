// Package files holds the processors that read and write the local file system.
package files

import (
	"net/url"
	"path/filepath"

	"runnel.example/runnel/component"
)

// All lists the family's components.
var All = []*component.Type{GetFile, PutFile, ListFile, FetchFile}

const (
	nifiPackage = "org.apache.nifi.processors.standard."
	// timeLayout is NiFi's yyyy-MM-dd'T'HH:mm:ssZ.
	timeLayout = "2006-01-02T15:04:05-0700"
)

// absolutePath is the kind of a path that need not exist yet.
var absolutePath = component.Convert(component.NonEmpty, filepath.Abs)

// fileURI is the provenance address of an absolute path.
func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: path, OmitHost: true}).String()
}

// join is filepath.Join for a clean directory and a plain name, without the cleaning.
func join(dir, name string) string {
	if dir == "/" {
		return dir + name
	}
	return dir + "/" + name
}
