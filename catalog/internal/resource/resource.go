// Package resource reads a property that is text, or names a file or a URL that holds the text.
package resource

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"runnel.example/runnel/component"
)

const (
	maxSource    = 4 << 20
	fetchTimeout = 30 * time.Second
)

// Source is given as text, as the path of a file, or as a URL.
// The zero Source is empty text.
type Source struct{ text, path, url string }

// Kind is the kind of a property that holds one. isText knows a line that cannot be a name.
func Kind(isText func(value string) bool) component.Kind[Source] {
	return component.NewKind("text, file or URL", func(text string) (Source, error) { return parse(text, isText) })
}

func parse(text string, isText func(string) bool) (Source, error) {
	name := strings.TrimSpace(text)
	if name == "" {
		return Source{}, errors.New("must not be blank")
	}
	if isText(name) || strings.ContainsAny(name, "\r\n") {
		return Source{text: name}, nil
	}
	if u, err := url.Parse(name); err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") {
		return Source{url: name}, nil
	} else if err == nil && u.Scheme == "file" {
		return Source{path: filepath.FromSlash(u.Path + u.Opaque)}, nil
	}
	if _, err := os.Stat(name); err == nil || filepath.IsAbs(name) || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
		return Source{path: name}, nil
	}
	return Source{text: name}, nil
}

// Remote reports whether reading needs the network, which validation must not touch.
func (s Source) Remote() bool { return s.url != "" }

// Inline reports whether the property holds the text itself.
func (s Source) Inline() bool { return s.url == "" && s.path == "" }

// Read returns the text.
func (s Source) Read(ctx context.Context) (string, error) {
	switch {
	case s.url != "":
		return s.fetch(ctx)
	case s.path == "":
		return s.text, nil
	}
	if info, err := os.Stat(s.path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a file", s.path)
	}
	file, err := os.Open(s.path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readText(file)
}

func (s Source) fetch(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url, nil)
	if err != nil {
		return "", errors.New("the URL is not valid")
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", fmt.Errorf("the URL could not be read: %w", errors.Unwrap(err)) // without the URL, which may hold a token
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("the URL gave %s", response.Status)
	}
	return readText(response.Body)
}

func readText(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSource+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > maxSource:
		return "", fmt.Errorf("it is longer than %d MB", maxSource>>20)
	case !utf8.Valid(data):
		return "", errors.New("it is not UTF-8")
	}
	return string(data), nil
}
