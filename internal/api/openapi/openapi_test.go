package openapi_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/internal/api/openapi"
	"runnel.example/runnel/internal/api/rest"
)

type base struct {
	ID   string `json:"id"`
	Size string `json:"size"`
}

type Tree struct {
	base
	Size       int64              `json:"size,omitempty"`
	Children   []*Tree            `json:"children"`
	Parent     *Tree              `json:"parent,omitempty"`
	Properties map[string]*string `json:"properties"`
	Planted    time.Time          `json:"planted"`
	Seed       []byte             `json:"seed"`
	Hidden     string             `json:"-"`
}

type Page[T any] struct{ Items []T }

func TestDescribe(t *testing.T) {
	r := rest.New(nil, nil).Under("/nifi-api")
	rest.Get(r, "/trees/{id}", "Get", func(*rest.Call) (Page[Tree], error) { return Page[Tree]{}, nil }).Query("depth", "How deep.")
	rest.Post(r, "/trees/{parent}", "Add", func(_ *rest.Call, in *Tree) (*Tree, error) { return in, nil }).Replies(http.StatusCreated)
	rest.Raw(r, http.MethodGet, "/files/{path...}", "Download", nil).Media("", "text/plain").Public()
	text, err := openapi.Describe(r.Routes(), "v1")
	var file any
	if err != nil || json.Unmarshal(text, &file) != nil {
		t.Fatal(err)
	}
	const trees, tree = "paths /nifi-api/trees/{id} ", "components schemas Tree properties "
	for path, want := range map[string]string{
		trees + "get operationId": "getTreesById",
		trees + "get parameters":  "[map[in:path name:id required:true schema:map[type:string]] map[description:How deep. in:query name:depth schema:map[type:string]]]",
		trees + "get responses 200 content application/json schema $ref":  "#/components/schemas/PageTree",
		trees + "post responses 201 content application/json schema $ref": "#/components/schemas/Tree",
		trees + "post requestBody content application/json schema $ref":   "#/components/schemas/Tree",
		trees + "post security":                     "<nil>",
		"paths /nifi-api/trees/{parent}":            "<nil>",
		"paths /nifi-api/files/{path} get security": "[]",
		tree + "id type":                            "string",
		tree + "size type":                          "integer",
		tree + "children items $ref":                "#/components/schemas/Tree",
		tree + "properties additionalProperties":    "map[anyOf:[map[type:string] map[type:null]]]",
		tree + "planted format":                     "date-time",
		tree + "seed contentEncoding":               "base64",
		tree + "Hidden":                             "<nil>",
		tree + "-":                                  "<nil>",
	} {
		value := file
		for key := range strings.FieldsSeq(path) {
			parent, _ := value.(map[string]any)
			value = parent[key]
		}
		if got := fmt.Sprint(value); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}

type Fall struct {
	Leaves int `json:"leaves"`
}

func TestTypeScript(t *testing.T) {
	r := rest.New(nil, nil)
	rest.Post(r, "/trees/{parent}", "Add", func(_ *rest.Call, in *Tree) (*Tree, error) { return in, nil }).Query("dryRun", "")
	rest.Raw(r, http.MethodGet, "/autumn", "Watch", nil).Streams(Fall{})
	text := openapi.TypeScript(r.Routes())
	for _, want := range []string{
		`"POST /trees/{parent}": { path: "parent"; query: "dryRun"; body: Tree; reply: Tree };`,
		`"GET /autumn": { path: never; query: never; body: never; reply: unknown };`,
		`"id": string;`, `"size"?: number;`, `"children": Tree[];`, `"parent"?: Tree;`, `"properties": Record<string, string | null>;`,
		"export type Fall = {\n  \"leaves\": number;\n};",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in:\n%s", want, text)
		}
	}
}
