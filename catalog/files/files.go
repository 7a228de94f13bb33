// Package files holds the processors that read and write the local file system.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"

	"runnel.example/runnel/component"
)

// All lists the family's components.
var All = []*component.Type{GetFile, PutFile, ListFile, FetchFile, DeleteFile, GetFileResource, TailFile}

const nifiPackage = "org.apache.nifi.processors.standard."

// absolutePath is the kind of a path that need not exist yet.
var absolutePath = component.Convert(component.NonEmpty, absolute)

// existingDirectory is not built on component.Directory, which would say of ~/in only that it is missing.
var existingDirectory = component.NewKind("directory", func(text string) (string, error) {
	path, err := absolute(text)
	if err != nil {
		return "", err
	}
	switch about, err := stat(text); {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the directory %q does not exist", text)
	case err != nil:
		return "", err
	case !about.isDir():
		return "", fmt.Errorf("%q is not a directory", text)
	}
	return path, nil
})

// absolute refuses what a shell would expand. NiFi takes it for a directory named ~.
func absolute(path string) (string, error) {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return "", fmt.Errorf("the ~ of %q is not expanded: write ${user.home} for the home directory, or ./~ for one of that name", path)
	}
	return filepath.Abs(path)
}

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
