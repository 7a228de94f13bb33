package server

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
)

const pageStyle = `:root{color-scheme:light dark}body{font:1rem/1.5 system-ui,sans-serif;max-width:46rem;margin:4rem auto;padding:0 1rem}` +
	`pre{overflow-x:auto;padding:1rem;background:#8882;border-radius:.4rem}`

// pageText takes the style and the server's URL.
const pageText = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Runnel</title>
<link rel="icon" href="data:,">
<style>%[1]s</style>
<main>
<h1>Runnel is running</h1>
<p>This binary was built without the canvas. To add it, install Node.js 20.19 or later, and in Runnel's source folder run:</p>
<pre>make install</pre>
<p>Until then, drive it with the <code>runnel</code> command, or with any client of NiFi's REST API.</p>
<ul>
<li>NiFi's API: <code>%[2]s/nifi-api</code>
<li>Runnel's additions: <code>%[2]s/runnel-api</code>
<li>Their description, once signed in: <code>%[2]s/runnel-api/openapi.json</code>
</ul>
<p>To sign in and get a token:</p>
<pre>curl %[2]s/nifi-api/access/token \
  -d username=USER --data-urlencode password=PASSWORD</pre>
</main>
</html>
`

func pageWithoutCanvas(c *rest.Call) error {
	style := sha256.Sum256([]byte(pageStyle))
	c.Reply.Header().Set("Content-Security-Policy", "default-src 'none'; img-src data:; style-src 'sha256-"+
		base64.StdEncoding.EncodeToString(style[:])+"'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	c.Reply.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = fmt.Fprintf(c.Reply, pageText, pageStyle, html.EscapeString(resource.Base(c.Context()))) // a client that has left needs no answer
	return nil
}
