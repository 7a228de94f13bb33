package compat

import (
	"bytes"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flowtest"
)

// facts is what a run left, as masked text under names such as
// `FlowFile 2 at "success": attribute "path"`. Two runs agree if their facts are equal.
type facts map[string]string

// differences lists where two runs of a test disagree.
func differences(c *flowtest.Case, onRunnel, onNiFi flowtest.Result) (found []string) {
	for i := range min(len(onRunnel.Rounds), len(onNiFi.Rounds)) {
		ours := newMask(c, onRunnel.Words, time.Now()).facts(onRunnel.Rounds[i])
		theirs := newMask(c, onNiFi.Words, time.Now()).facts(onNiFi.Rounds[i])
		names := slices.AppendSeq(slices.Collect(maps.Keys(ours)), maps.Keys(theirs))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			a, inOurs := ours[name]
			b, inTheirs := theirs[name]
			if i > 0 {
				name = fmt.Sprintf("round %d, %s", i+1, name)
			}
			switch {
			case !inOurs:
				found = append(found, fmt.Sprintf("%s: only NiFi has it, as %.200q", name, b))
			case !inTheirs:
				found = append(found, fmt.Sprintf("%s: only Runnel has it, as %.200q", name, a))
			case a != b:
				found = append(found, fmt.Sprintf("%s: Runnel has %s", name, flowtest.Contrast([]byte(a), ", NiFi has ", []byte(b))))
			}
		}
	}
	return found
}

var (
	uuids = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	// times are milliseconds since 1970, and the forms of ISO 8601 and of HTTP.
	times = regexp.MustCompile(`\b\d{13}\b|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)|\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT`)
)

// present is how far from now a time may be and still count as the time of the run.
const present = 10 * time.Minute

// mask hides what differs between any two runs of a test.
type mask struct {
	*flowtest.Case
	words *strings.Replacer
	ports *regexp.Regexp
	now   time.Time
}

func newMask(c *flowtest.Case, w flowtest.Words, now time.Time) mask {
	ports := w.Port
	if stub, err := url.Parse(w.URL); err == nil {
		ports += "|" + stub.Port()
	}
	words := []string{w.Dir, "$TEST_DIR"}
	if w.Place != "" {
		words = append(words, w.Place, "$SERVER_PLACE")
	}
	return mask{c, strings.NewReplacer(words...), regexp.MustCompile(`\b(` + ports + `)\b`), now}
}

func (m mask) text(s string) string {
	s = uuids.ReplaceAllLiteralString(m.words.Replace(s), "<uuid>")
	return times.ReplaceAllStringFunc(s, func(text string) string {
		if parseTime(text).Sub(m.now).Abs() < present {
			return "<now>"
		}
		return text
	})
}

// value masks ports too, but only where a number is the whole value or follows a host.
// Elsewhere it is likelier to be data that happens to equal one.
func (m mask) value(s string) string {
	s = m.text(s)
	for _, at := range slices.Backward(m.ports.FindAllStringIndex(s, -1)) {
		if at[1]-at[0] == len(s) || at[0] > 0 && s[at[0]-1] == ':' {
			s = s[:at[0]] + "<port>" + s[at[1]:]
		}
	}
	return s
}

// parseTime returns the zero time for what is none.
func parseTime(text string) time.Time {
	if millis, err := strconv.ParseInt(text, 10, 64); err == nil {
		return time.UnixMilli(millis)
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", time.RFC1123} {
		if t, err := time.Parse(layout, text); err == nil {
			return t
		}
	}
	return time.Time{}
}

func (m mask) content(data []byte) string {
	switch {
	case slices.Contains(m.Varies, "content"):
		return "<varies>"
	case bytes.Contains(data, []byte("127.0.0.1:")), bytes.Contains(data, []byte("localhost:")):
		return m.value(string(data))
	}
	return m.text(string(data))
}

func (m mask) facts(o *flowtest.Outcome) facts {
	all := facts{"queued": strconv.Itoa(o.Queued)}
	for outlet, samples := range o.Out {
		each := make([]facts, len(samples))
		for i, sample := range samples {
			each[i] = m.flowFile(sample)
		}
		if m.Unordered {
			slices.SortFunc(each, func(a, b facts) int { return strings.Compare(a["content"]+fmt.Sprint(a), b["content"]+fmt.Sprint(b)) })
		}
		for i, one := range each {
			for name, value := range one {
				all[fmt.Sprintf("FlowFile %d at %q: %s", i+1, outlet, name)] = value
			}
		}
	}
	for name, value := range o.Counters {
		if value != 0 {
			all[fmt.Sprintf("counter %q", m.text(name))] = strconv.FormatInt(value, 10)
		}
	}
	files := map[string][]string{} // several, if their names are uuids
	for name, file := range o.Files {
		name = fmt.Sprintf("file %q", m.text(name))
		files[name] = append(files[name], file.Mode.String()+" "+m.content(file.Content))
	}
	for name, versions := range files {
		all[name] = strings.Join(slices.Sorted(slices.Values(versions)), "\n")
	}
	for i, request := range o.Requests {
		all[fmt.Sprint("request ", i+1)] = request.Method + " " + m.text(request.Path) + " " + m.content(request.Content)
	}
	for i, reply := range o.Replies {
		all[fmt.Sprint("the status of reply ", i+1)] = strconv.Itoa(reply.Status)
	}
	return all
}

func (m mask) flowFile(sample engine.Sample) facts {
	f := facts{"content": m.content(sample.Content), "penalized": strconv.FormatBool(sample.Penalized)}
	for name, value := range sample.Attributes {
		if name != component.FailureReason && !slices.Contains(m.Varies, name) {
			f[fmt.Sprintf("attribute %q", name)] = m.value(value)
		}
	}
	return f
}
