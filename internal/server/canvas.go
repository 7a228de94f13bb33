package server

import (
	"bytes"
	"crypto/rand"
	"embed"
	"io/fs"
	"net/http"
	"strings"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/refusal"
)

// CanvasPath is where people sign in.
const CanvasPath = "/nifi/"

// nonceMark stands in the page and in its policy for a nonce, which lets the canvas's
// own code add styles and nothing else.
const nonceMark = "NONCE_OF_THIS_REPLY"

const canvasPolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-" + nonceMark + "'; font-src 'self'; " +
	"img-src 'self' blob: data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

const licensesFile = "assets/licenses.txt"

// canvas serves the files of the canvas, which hold nothing of any flow and so need no login.
type canvas struct{ files fs.FS }

func (v canvas) register(r *rest.Router) {
	if v.files == nil {
		v.files = embed.FS{}
	}
	rest.Raw(r, http.MethodGet, "/", "Go to the canvas", toCanvas).Public().Replies(http.StatusFound)
	rest.Raw(r, http.MethodGet, CanvasPath, "Get the canvas", v.page).Public().Media("", "text/html")
	rest.Raw(r, http.MethodGet, CanvasPath+"assets/{name}", "Get a file of the canvas", v.asset).Public()
}

func toCanvas(c *rest.Call) error {
	http.Redirect(c.Reply, c.Request, resource.Base(c.Context())+CanvasPath, http.StatusFound)
	return nil
}

func (v canvas) page(c *rest.Call) error {
	if !strings.HasSuffix(c.URL.Path, "/") { // the page's links are relative
		return toCanvas(c)
	}
	page, err := fs.ReadFile(v.files, "index.html")
	if err != nil {
		return pageWithoutCanvas(c)
	}
	nonce := rand.Text()
	c.Reply.Header().Set("Content-Security-Policy", strings.Replace(canvasPolicy, nonceMark, nonce, 1))
	c.Reply.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = c.Reply.Write(bytes.ReplaceAll(page, []byte(nonceMark), []byte(nonce))) // a client that has left needs no answer
	return nil
}

func (v canvas) asset(c *rest.Call) error {
	name := "assets/" + c.Var("name")
	if info, err := fs.Stat(v.files, name); err != nil || info.IsDir() {
		return refusal.NotFound.Errorf("the canvas has no such file; if the server was upgraded, reload the page")
	}
	if name != licensesFile { // every other name holds a hash of its content
		c.Reply.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(c.Reply, c.Request, v.files, name)
	return nil
}
