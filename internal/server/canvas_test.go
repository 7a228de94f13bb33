package server

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestCanvasIsServedUnderAStrictPolicy(t *testing.T) {
	r := start(t, &rig{opts: Options{Canvas: fstest.MapFS{
		"index.html":     {Data: []byte(nonceMark)},
		"assets/a-1.js":  {Data: []byte("let a")},
		"assets/sub/b.x": {},
		licensesFile:     {},
	}}})
	page := r.do("GET", "/nifi/").want(200)
	policy := page.header.Get("Content-Security-Policy")
	if !strings.Contains(policy, "'nonce-"+page.body+"'") || strings.Contains(policy, "unsafe") || page.header.Get("Cache-Control") != "no-store" {
		t.Errorf("the page %q has the headers %v", page.body, page.header)
	}
	if again := r.do("GET", "/nifi/").body; again == page.body {
		t.Errorf("the nonce %s was used twice", again)
	}
	script := r.do("GET", "/nifi/assets/a-1.js").want(200, "let a").header
	if !strings.Contains(script.Get("Content-Type"), "javascript") || !strings.Contains(script.Get("Cache-Control"), "immutable") {
		t.Errorf("a script has the headers %v", script)
	}
	if cache := r.do("GET", "/nifi/"+licensesFile).want(200).header.Get("Cache-Control"); cache != "no-store" {
		t.Errorf("the licenses, whose name outlasts an upgrade, are cached as %q", cache)
	}
	for _, name := range []string{"b-2.js", "sub", "..%2Findex.html"} {
		r.do("GET", "/nifi/assets/"+name).want(404, "reload")
	}
	for _, path := range []string{"/", "/nifi"} {
		r.do("GET", path).want(302, "http://"+r.address+"/nifi/")
	}
}

func TestABuildWithoutTheCanvasSaysHowToAddIt(t *testing.T) {
	r := start(t, &rig{})
	r.do("GET", "/nifi/").want(200, "without the canvas", "make install", "http://"+r.address+"/nifi-api")
	r.do("GET", "/nifi/assets/a-1.js").want(404)
}
