package live_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
)

const tapped = `
defaultBackPressureCount: 0
parameters: {wanted: red, token: {sensitive: true, value: hunter2}}
processors:
	Count: {to: Drop}
	Drop: {type: UpdateAttribute, terminate: success}
`

type tap struct {
	*rig
	reply *http.Response
	lines *bufio.Reader
}

// tap returns once the tap is open, which its first event tells.
func (r *rig) tap(query string) *tap {
	r.Helper()
	client := http.Client{Timeout: time.Minute}
	reply, err := client.Do(r.Request("GET", "/runnel-api/connections/"+r.out("Count")+"/tap?"+query, nil))
	r.Must(err)
	r.Cleanup(func() { reply.Body.Close() })
	r.equal("type", reply.Header.Get("Content-Type"), "text/event-stream")
	t := &tap{r, reply, bufio.NewReader(reply.Body)}
	t.next("counts")
	return t
}

// next skips to an event.
func (t *tap) next(name string) (e wire.TapEvent) {
	t.Helper()
	for found := false; ; {
		line, err := t.lines.ReadString('\n')
		t.Must(err)
		if data, ok := strings.CutPrefix(line, "data: "); ok && found {
			t.Must(json.Unmarshal([]byte(data), &e))
			return e
		}
		found = line == "event: "+name+"\n"
	}
}

// accounted returns the counts once they add up to a total.
func (t *tap) accounted(total int64) wire.TapCounts {
	for {
		if c := t.next("counts").Counts; c.Sampled+c.PassedOver+c.Unmatched+c.Failed >= total {
			t.equal("FlowFiles counted", c.Sampled+c.PassedOver+c.Unmatched+c.Failed, total)
			return *c
		}
	}
}

func TestTapShowsWhatPasses(t *testing.T) {
	r := newRig(t, tapped).start()
	tap := r.tap("bytes=6")
	r.feed(r.out("Count"), "short", "colour", "red")
	r.feed(r.out("Count"), "line\n€uro")
	r.feed(r.out("Count"), "\xff\x00\x01")
	first := tap.next("sample").Sample
	r.equal("first", []any{first.Text, first.Size, first.Truncated, first.Attributes["colour"], len(first.Attributes["uuid"])}, []any{"short", 5, false, "red", 36})
	second := tap.next("sample").Sample
	r.equal("cut in a character", []any{second.Text, second.Size, second.Truncated}, []any{"line\n", 11, true})
	third := tap.next("sample").Sample
	r.equal("binary", []any{third.Text, third.Base64}, []any{nil, "/wAB"})

	r.Eventually("an empty queue", func() bool { return r.queued(r.out("Count")) == 0 })
	r.Edit(func(doc *flow.Document) *flow.Document { return doc.Without(r.out("Count")) })
	end := tap.next("end")
	r.equal("end", end, wire.TapEvent{Counts: &wire.TapCounts{Sampled: 3}, Reason: "the connection was removed"})
}

func TestTapCapsItsRateAndCountsTheRest(t *testing.T) {
	r := newRig(t, tapped).start()
	tap := r.tap("rate=0.01")
	r.supply.Add(20_000)
	r.equal("sample", tap.next("sample").Sample.Text, "1")
	r.equal("counts", tap.accounted(20_000), wire.TapCounts{Sampled: 1, PassedOver: 19_999})
}

func TestTapFilters(t *testing.T) {
	r := newRig(t, tapped).start()
	tap := r.tap("filter=" + url.QueryEscape("${colour:equals(#{wanted}):and(${fileSize:divide(${by}):gt(2)})}"))
	var samples []engine.Sample
	for i := range 1000 {
		samples = append(samples, engine.Sample{Content: []byte(strconv.Itoa(i)), Attributes: map[string]string{"colour": "blue", "by": "1"}})
	}
	for _, i := range []int{7, 500, 900} {
		samples[i].Attributes["colour"] = "red"
	}
	samples[500].Attributes["by"] = "0"
	r.Must(r.Node.Engine.Inject(r.out("Count"), samples...))
	r.equal("sample", tap.next("sample").Sample.Text, "900")
	c := tap.accounted(1000)
	r.equal("counts", []any{c.Sampled, c.Unmatched, c.Failed, strings.HasPrefix(c.LastFailure, "divide at column")}, []any{1, 998, 1, true})
}

func TestTapRefusals(t *testing.T) {
	r := newRig(t, tapped)
	path := "/runnel-api/connections/" + r.out("Count") + "/tap?"
	for query, message := range map[string]string{
		"rate=101": "rate must be", "rate=NaN": "rate must be", "bytes=65537": "bytes must be from 0 to 65536", "bytes=x": "whole number",
		"filter=${a}": "true or false", "filter=${a:eqals(1)}": "column 5", "filter=" + url.QueryEscape("${a:equals('x')}#{token}"): "sensitive",
	} {
		r.Do("GET", path+query, nil).Want(400, message)
	}
	r.Do("GET", "/runnel-api/connections/none/tap", nil).Want(404)

	tap := r.tap("")
	r.deny(control.Data.Read(r.out("Count")))
	r.equal("reason", strings.Contains(tap.next("end").Reason, "no right"), true)
	r.Do("GET", path, nil).Want(403)
}

func TestStalledAndVanishedTapsHoldNothingUp(t *testing.T) {
	r := newRig(t, tapped).start()
	var taps []*tap
	for range 16 {
		taps = append(taps, r.tap("rate=100&bytes=65536"))
	}
	path := fmt.Sprintf("/runnel-api/connections/%s/tap", r.out("Count"))
	// Nobody reads these, and they are more than the sockets hold.
	for range 100 {
		r.feed(r.out("Count"), strings.Repeat("x", 64<<10))
	}
	r.Do("GET", path, nil).Want(429, "16 taps")
	r.supply.Add(20_000)
	r.Eventually("the flow to drain", func() bool {
		return r.Node.Data.Queue(r.out("Count")).Entered().Count == 20_100 && r.queued(r.out("Count")) == 0
	})
	taps[0].reply.Body.Close()
	r.Eventually("a free place", func() bool { return r.Do("HEAD", path, nil).Status == http.StatusOK })
}
