package files

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/component/componenttest"
)

func TestDeleteFileRemovesALinkAndNotItsTarget(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "target", "data")
	must(t, os.Symlink("target", filepath.Join(dir, "link")))
	run := componenttest.New(t, DeleteFile, "Directory Path", dir)
	run.Enqueue("", "filename", "link")
	run.Drain()
	run.Next("success")
	if wantTree(t, dir, "target", "data"); exists(filepath.Join(dir, "link")) {
		t.Error("the link is still there")
	}
}

func TestGetFileResourceTakesNoErrorForData(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/missing":
			http.NotFound(w, r)
		case "/private":
			http.Redirect(w, r, "/login", http.StatusFound)
		case "/short":
			w.Header().Set("Content-Length", "100")
			_, _ = io.WriteString(w, "half")
		default:
			_, _ = io.WriteString(w, "<html>Sign in</html>")
		}
	}))
	defer server.Close()
	for path, reason := range map[string]string{"/missing": "404", "/private": "signing in", "/short": "/short: "} {
		run := componenttest.New(t, GetFileResource, "File Resource", server.URL+path+"?key=hunter2")
		run.Drain()
		run.None("success")
		if log := strings.Join(run.Logs(), "\n"); !strings.Contains(log, reason) || strings.Contains(log, "hunter2") {
			t.Errorf("want %q and no key in the log:\n%s", reason, log)
		}
	}
}
