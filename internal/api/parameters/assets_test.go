package parameters_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/asset"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

func (r *rig) upload(context, name, content string) apitest.Reply {
	request := r.Request("POST", r.path(context)+"/assets", content)
	request.Header.Set("Content-Type", "application/octet-stream")
	request.Header.Set("Filename", name)
	return r.Send(request)
}

func referTo(parameter string, assets ...wire.AssetEntity) string {
	var refs []string
	for _, a := range assets {
		refs = append(refs, fmt.Sprintf(`{"id": %q}`, a.Asset.ID))
	}
	return fmt.Sprintf(`"name": %q, "referencedAssets": [%s]`, parameter, strings.Join(refs, ","))
}

// contents reads the files that a parameter's value lists.
func contents(t testing.TB, doc *flow.Document, context, parameter string) (all string) {
	t.Helper()
	parameters, _ := doc.ContextParameters(context)
	for path := range strings.SplitSeq(*parameters[parameter].Value, ",") {
		data, err := os.ReadFile(path)
		if err != nil || !filepath.IsAbs(path) {
			t.Fatalf("%s: %v", path, err)
		}
		all += string(data)
	}
	return all
}

func TestAssets(t *testing.T) {
	r := start(t)
	page := apitest.As[wire.AssetEntity](r.upload("base", "a page.html", "hi").Want(200, "8f434346648f6b96df89dda901c5176b10a6d83961dd3c1ac88b59b2dc327aa4"))
	jar, path := apitest.As[wire.AssetEntity](r.upload("base", "b.jar", "1")), r.path("base")+"/assets/"+page.Asset.ID
	if h := r.Do("GET", path, nil).Want(200, "hi").Header; h.Get("Content-Type") != "application/octet-stream" || h.Get("Content-Disposition") != `attachment; filename="a page.html"; filename*=UTF-8''a%20page.html` {
		t.Errorf("it is served with %v", h)
	}
	for _, name := range []string{"", "..", "../up", `a\b`, "a\tb", strings.Repeat("n", 256)} {
		r.upload("base", name, "x").Want(400)
	}
	r.Do("GET", r.path("top")+"/assets/"+page.Asset.ID, nil).Want(404)
	r.submit("top", set(referTo("f", page))).Want(400, "does not have")
	r.submit("base", set(referTo("f", page)+`, "value": "v"`)).Want(400, "not both")
	r.submit("base", set(referTo("f", page)+`, "sensitive": true`)).Want(400, "sensitive")
	if got := r.Node.Control.Snapshot().Revision(r.ID("base")).Version; got != 0 {
		t.Errorf("uploads raised the revision to %d", got)
	}

	r.update("base", set(referTo("host", jar, page)))
	r.wantStarts("Hosted=" + *r.parameter("base", "host").Value)
	r.Do("PUT", r.path("base"), r.Do("GET", r.path("base"), nil).Body).Want(200)
	r.Do("DELETE", path, nil).Want(409, "host")
	r.upload("base", "b.jar", "2").Want(200, jar.Asset.ID)
	r.wantStarts("Hosted=" + *r.parameter("base", "host").Value)
	if got := contents(t, r.Document(), "base", "host"); got != "2hi" {
		t.Errorf("the files hold %q", got)
	}
	r.Do("POST", "/runnel-api/undo", nil).Want(200)
	if got := contents(t, r.Document(), "base", "host"); got != "1hi" {
		t.Errorf("after undo the files hold %q", got)
	}
	r.Do("POST", "/runnel-api/undo", `{"edit": 2}`).Want(409, `parameter "host"`, "admin changed")

	r.update("base", set(`"name": "host", "value": "plain"`))
	r.Do("DELETE", path, nil).Want(200)
	r.Do("GET", path, nil).Want(404)
}

func TestAssetsOfADeletedContextStayForAWhile(t *testing.T) {
	r := start(t)
	r.Do("POST", contexts, `{"revision": {"version": 0}, "component": {"name": "new"}}`).Want(201)
	r.upload("new", "a", "gone").Want(200)
	r.upload("base", "a", "kept").Want(200)
	path := r.path("new")
	for _, c := range []struct {
		later time.Duration
		want  string
	}{{asset.Grace, `"missingContent":false`}, {2 * asset.Grace, `"missingContent":true`}} {
		r.Do("DELETE", fmt.Sprintf("%s?version=%d", path, r.Node.Control.Snapshot().Revision(r.ID("new")).Version), nil).Want(200)
		r.Must(r.Node.Assets.Sweep(r.Document(), time.Now().Add(c.later)))
		r.Do("POST", "/runnel-api/undo", nil).Want(200)
		r.Do("GET", path+"/assets", nil).Want(200, c.want)
		r.Do("GET", r.path("base")+"/assets", nil).Want(200, `"missingContent":false`)
	}
}

func TestAnImportedParameterWaitsForItsAsset(t *testing.T) {
	r := start(t)
	r.Load(`{parameterContext: files, parameterContexts: {files: {parameters: {f: {value: /opt/nifi/a.jar, assets: [a.jar]}}}}}`)
	missing := apitest.As[wire.AssetsEntity](r.Do("GET", r.path("files")+"/assets", nil).Want(200, `"missingContent":true`)).Assets[0]
	r.Do("GET", r.path("files")+"/assets/"+missing.Asset.ID, nil).Want(409, "missing")
	r.upload("files", "a.jar", "jar").Want(200, missing.Asset.ID)

	// It also follows the data folder to another place.
	options := r.Node.Options
	r.Must(r.Node.Close())
	options.Store.Dir = filepath.Join(t.TempDir(), "moved")
	r.Must(os.CopyFS(options.Store.Dir, os.DirFS(r.Node.Store.Dir)))
	r.Must(os.RemoveAll(r.Node.Assets.Dir))
	moved, err := node.Open(options)
	r.Must(err)
	defer moved.Close()
	if got := contents(t, moved.Control.Snapshot().Document, "files", "f"); got != "jar" {
		t.Errorf("the file holds %q", got)
	}
}
