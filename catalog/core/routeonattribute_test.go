package core

import (
	"testing"

	"runnel.example/runnel/component/componenttest"
)

func TestEachRouteGetsAFlowFileOfItsOwn(t *testing.T) {
	const always = "${fileSize:gt(0)}"
	run := componenttest.New(t, RouteOnAttribute, "a", always, "b", always, "c", always)
	run.Enqueue("body", "filename", "f")
	run.Drain()
	ids := map[string]bool{}
	for _, name := range []string{"a", "b", "c"} {
		ids[run.Next(name).Content("body").Attr("filename", "f").Attr(routeAttribute, name).Attributes["uuid"]] = true
	}
	if run.None("a", "b", "c", "unmatched"); len(ids) != 3 {
		t.Errorf("the uuids are %v", ids)
	}
}

func TestFailedConditionSendsNoClone(t *testing.T) {
	run := componenttest.New(t, RouteOnAttribute, "a", "${n:notNull()}", "b", "${n:notNull()}", "c", "${n:divide(0):gt(1)}")
	run.Enqueue("", "n", "1")
	run.Drain()
	if run.None("a", "b", "c", "unmatched"); run.Queued() != 1 {
		t.Errorf("%d queued", run.Queued())
	}
}
