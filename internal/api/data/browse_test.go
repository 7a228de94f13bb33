package data

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
)

func TestSearchOfAQueue(t *testing.T) {
	r := newRig(t)
	path := "/runnel-api/connections/" + r.into("Split") + "/flowfiles/search"
	search := func(in wire.QueueSearch) wire.QueueMatches {
		return apitest.As[wire.QueueMatches](r.Do("POST", path, in))
	}
	r.Do("POST", path, wire.QueueSearch{}).Want(http.StatusOK, `"flowFiles":[]`, `"attributeNames":[]`)

	for i := range listed + 1 {
		r.put("Split", "", "filename", fmt.Sprint(i))
	}
	r.put("Split", "abc", "country", "Österreich", "note", "x"+strings.Repeat("é", longestValue))

	all := search(wire.QueueSearch{})
	r.same("all", []any{len(all.FlowFiles), all.Queued, all.More, all.AttributeNames},
		[]any{102, 102, false, []string{"country", "filename", "note", "path", "uuid"}})
	r.same("a limit", []bool{search(wire.QueueSearch{Limit: 101}).More, search(wire.QueueSearch{Limit: 102}).More}, []bool{true, false})

	found := search(wire.QueueSearch{Text: "COUNTRY=öst", Attributes: []string{"note", "absent"}, Limit: 1})
	match := found.FlowFiles[0]
	r.same("the match", []any{len(found.FlowFiles), found.Searched, found.More, match.Position, match.Size}, []any{1, 102, false, 102, 3})
	r.same("its values", []any{*match.Values[0], match.Values[1] == nil}, []any{"x" + strings.Repeat("é", 127) + "…", true})
	r.same("by uuid", search(wire.QueueSearch{Text: match.UUID}).FlowFiles[0].Position, 102)

	r.Do("POST", path, wire.QueueSearch{Limit: maxMatches + 1}).Want(http.StatusBadRequest, "limit")
	r.Do("POST", path, wire.QueueSearch{Attributes: make([]string, maxColumns+1)}).Want(http.StatusBadRequest, "attributes")
	r.denied["admin"] = func(a control.Access) bool { return a == control.Data.Read(r.into("Split")) }
	r.Do("POST", path, wire.QueueSearch{}).Want(http.StatusForbidden)
}
