package text

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"runnel.example/runnel/component/componenttest"
)

func TestGroupsThatDoNotFitInMemory(t *testing.T) {
	const groups, lineLength = 4 * streamedPiles, 70_000 // longer than the reader's buffer
	var content strings.Builder
	var want [groups]strings.Builder
	for n := range 3 * maxWaiting / 2 / lineLength * 4 / 3 {
		line := fmt.Sprintf("%d,%d%s\n", n%groups, n, strings.Repeat("x", lineLength))
		content.WriteString(line)
		want[n%groups].WriteString(line)
	}
	run := componenttest.New(t, RouteText, "Matching Strategy", "Contains", "all", ",", "Grouping Regular Expression", `(\d+),.*`)
	run.Enqueue(content.String())
	run.Drain()
	for group := range groups {
		if got := run.Next("all").Attr("RouteText.Group", strconv.Itoa(group)); string(got.Bytes) != want[group].String() {
			t.Fatalf("group %d has the wrong %d bytes", group, len(got.Bytes))
		}
	}
	run.None("all", "unmatched")
}

func TestGroupsWithTheSameNameStayApart(t *testing.T) {
	run := componenttest.New(t, RouteText, "Matching Strategy", "Contains", "all", ";", "Grouping Regular Expression", "(.*);(.*)")
	run.Enqueue("a, b;c\na;b, c\n")
	run.Drain()
	run.Next("all").Content("a, b;c\n").Attr("RouteText.Group", "a, b, c")
	run.Next("all").Content("a;b, c\n").Attr("RouteText.Group", "a, b, c")
}

func TestRouteTextKeepsWhatItCannotRead(t *testing.T) {
	run := componenttest.New(t, RouteText, "Matching Strategy", "Contains", "all", "a")
	run.Enqueue("\xff\xfea\x00\n\x00")
	run.Drain()
	run.None("all", "unmatched", "original")
	if logs := strings.Join(run.Logs(), "\n"); run.Queued() != 1 || !strings.Contains(logs, "UTF-16") {
		t.Errorf("%d queued, with the log %s", run.Queued(), logs)
	}
}
