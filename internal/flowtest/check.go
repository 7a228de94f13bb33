package flowtest

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
)

// misses are the ways in which something is not what a test expects.
type misses []flow.Problem

func (m *misses) add(line int, format string, args ...any) {
	*m = append(*m, flow.Problem{Line: line, Message: fmt.Sprintf(format, args...)})
}

func (r *run) report(what string, m misses) {
	for _, miss := range m {
		r.fail(miss.Line, "%s: %s", what, miss.Message)
	}
}

func (r *run) check(want round, got *Outcome) {
	for _, name := range sortedKeys(want.Out) {
		if _, ok := got.Out[name]; !ok {
			r.fail(want.lineOf(name), "there is no relationship %q%s", name, flow.Hint(name, sortedKeys(got.Out)))
		}
	}
	for _, name := range sortedKeys(got.Out) {
		r.checkOutlet(name, want, got.Out[name])
	}
	if queued := want.goal().Queued; got.Queued != queued {
		r.fail(want.line, "FlowFiles still queued: %d, want %d", got.Queued, queued)
	}
	if isRunnel(r.target) {
		r.checkFailed(want, got)
	}
	for _, name := range sortedKeys(want.Counters) {
		if got.Counters[name] != want.Counters[name] {
			r.fail(want.line, "the counter %q is %d, want %d", name, got.Counters[name], want.Counters[name])
		}
	}
	if want.FilesAfter != nil {
		r.checkFiles(want, got.Files)
	}
	if want.Requests != nil && len(got.Requests) != len(want.Requests) {
		r.fail(want.line, "requests to the HTTP stub: %d, want %d", len(got.Requests), len(want.Requests))
	}
	for i := range min(len(got.Requests), len(want.Requests)) {
		r.report(fmt.Sprint("request ", i+1), want.Requests[i].compare(got.Requests[i]))
	}
	for i, c := range want.Send {
		if c.Over == "" {
			r.report("the reply", c.Reply.compare(c.line, got.Replies[i]))
		}
	}
}

// checkFailed counts the failures that the test does not see. Watching a relationship
// that is connected too makes a copy, which answers for the one that goes on.
func (r *run) checkFailed(want round, got *Outcome) {
	seen := map[string]bool{}
	for _, samples := range got.Out {
		for _, sample := range samples {
			seen[sample.Attributes[component.FailureReason]] = true
		}
	}
	unseen := slices.DeleteFunc(slices.Clone(got.Failed), func(f Failure) bool { return seen[f.Reason] })
	expected := 0
	if want.Failed != nil {
		expected = *want.Failed
	}
	if len(unseen) == expected {
		return
	}
	var some strings.Builder
	for _, f := range unseen[:min(len(unseen), 5)] {
		fmt.Fprintf(&some, "\n    at %q (%s)", f.At, f.Reason)
	}
	r.fail(want.line, `FlowFiles that failed and were terminated: %d, want %d; list them under "out", or give "failed"%s`, len(unseen), expected, &some)
}

func (r *run) checkOutlet(name string, round round, got []engine.Sample) {
	var want []*output
	for i, o := range round.Out[name] {
		want = append(want, slices.Repeat([]*output{&round.Out[name][i]}, o.Count.orOne())...)
	}
	if len(got) != len(want) {
		r.fail(round.lineOf(name), "FlowFiles at %q: %d, want %d%s", name, len(got), len(want), Summarize(got))
		return
	}
	if r.unordered {
		want = pair(want, got)
	}
	for i := range got {
		r.report(fmt.Sprintf("FlowFile %d at %q", i+1, name), want[i].compare(got[i]))
	}
}

// pair orders the expectations so that as many FlowFiles as can be meet theirs. A loose
// expectation must not keep the only FlowFile that a strict one accepts, so each
// may displace another that has a second choice.
func pair(want []*output, got []engine.Sample) []*output {
	paired := make([]*output, len(got))
	var place func(o *output, tried map[*output]bool) bool
	place = func(o *output, tried map[*output]bool) bool {
		tried[o] = true
		for _, displacing := range []bool{false, true} {
			for i, holder := range paired {
				if (holder != nil) == displacing && !tried[holder] && o.compare(got[i]) == nil && (!displacing || place(holder, tried)) {
					paired[i] = o
					return true
				}
			}
		}
		return false
	}
	var unmet []*output
	for _, o := range want {
		if !place(o, map[*output]bool{}) {
			unmet = append(unmet, o)
		}
	}
	for i := range paired {
		if paired[i] == nil {
			paired[i], unmet = unmet[0], unmet[1:]
		}
	}
	return paired
}

func (r *run) checkFiles(want round, got map[string]File) {
	for _, name := range sortedKeys(got) {
		if w, listed := want.FilesAfter[name]; !got[name].Mode.IsDir() && (!listed || w.null) {
			r.fail(want.line, "the file %q is there, and is not listed", name)
		}
	}
	for _, name := range sortedKeys(want.FilesAfter) {
		w := want.FilesAfter[name]
		if f, ok := got[name]; ok {
			r.report(fmt.Sprintf("the file %q", name), w.compare(f))
		} else if !w.null || strings.HasSuffix(name, "/") {
			r.fail(w.line, "the file %q is missing", name)
		}
	}
}

func (w *output) compare(got engine.Sample) (m misses) {
	m.content(w.line, &w.bodyWant, got.Content)
	for _, name := range sortedKeys(w.Attributes) {
		value, ok := got.Attributes[name]
		m.value(fmt.Sprintf("the attribute %q", name), new(w.Attributes[name]), value, ok)
	}
	if w.Penalized != nil && *w.Penalized != got.Penalized {
		m.add(w.line, "penalized is %v, want %v", got.Penalized, *w.Penalized)
	}
	return m
}

func (w *fileWant) compare(got File) (m misses) {
	m.content(w.line, &w.bodyWant, got.Content)
	if w.Mode != nil && got.Mode.Perm() != fs.FileMode(*w.Mode) {
		m.add(w.line, "the mode is %o, want %o", got.Mode.Perm(), *w.Mode)
	}
	if w.Modified != nil && !got.Modified.Equal(w.Modified.at) {
		m.add(w.line, "it was modified at %s, want %s", got.Modified.UTC().Format(time.RFC3339Nano), w.Modified.at.UTC().Format(time.RFC3339Nano))
	}
	return m
}

func (w *request) compare(got Message) (m misses) {
	m.value("the method", w.Method, got.Method, true)
	m.value("the path", w.Path, got.Path, true)
	m.headers(w.Headers, got.Header)
	m.content(w.line, &w.bodyWant, got.Content)
	return m
}

func (w *reply) compare(line int, got Message) (m misses) {
	if got.Status != w.Status.orOK() {
		m.add(line, "the status is %d, want %d", got.Status, w.Status.orOK())
	}
	m.headers(w.Headers, got.Header)
	m.content(line, &w.bodyWant, got.Content)
	return m
}

func (m *misses) headers(want map[string]valueWant, got http.Header) {
	for _, name := range sortedKeys(want) {
		values := got.Values(name)
		m.value(fmt.Sprintf("the header %q", name), new(want[name]), strings.Join(values, ", "), values != nil)
	}
}

func (m *misses) value(what string, want *valueWant, got string, present bool) {
	switch {
	case want == nil:
	case want.Value == nil && want.Matches == nil:
		if present {
			m.add(want.line, "%s is %s, want it absent", what, excerpt([]byte(got), 0))
		}
	case !present:
		m.add(want.line, "%s is absent", what)
	case want.Value != nil && *want.Value != got:
		m.add(want.line, "%s is %s", what, Contrast([]byte(got), ", want ", []byte(*want.Value)))
	case want.Matches != nil && !want.Matches.whole.MatchString(got):
		m.add(want.line, "%s is %s, which does not match `%s`", what, excerpt([]byte(got), 0), want.Matches.source)
	}
}

func (m *misses) content(line int, want *bodyWant, got []byte) {
	if want.given && !bytes.Equal(got, want.data) {
		m.add(line, "the content is %s", Contrast(got, ", want ", want.data))
	}
	if want.Matches != nil && !want.Matches.whole.Match(got) {
		m.add(line, "the content is %s, which does not match `%s`", excerpt(got, 0), want.Matches.source)
	}
}

const excerptBytes = 200

// Contrast quotes two texts with some words between them. Of long ones, it shows where they part.
func Contrast(a []byte, between string, b []byte) string {
	from := 0
	if max(len(a), len(b)) > excerptBytes {
		for from < min(len(a), len(b)) && a[from] == b[from] {
			from++
		}
		from = max(0, from-excerptBytes/4)
	}
	return excerpt(a, from) + between + excerpt(b, from)
}

func excerpt(text []byte, from int) string {
	if from == 0 && len(text) <= excerptBytes {
		return fmt.Sprintf("%q", text)
	}
	return fmt.Sprintf("%q (from byte %d of %d)", text[from:min(len(text), from+excerptBytes)], from, len(text))
}

// Summarize shows the first few of some FlowFiles, each on a line of its own.
func Summarize(samples []engine.Sample) string {
	var out strings.Builder
	for _, sample := range samples[:min(len(samples), 5)] {
		out.WriteString("\n    " + excerpt(sample.Content, 0))
		if reason, ok := sample.Attributes[component.FailureReason]; ok {
			fmt.Fprintf(&out, " (%s)", reason)
		}
	}
	return out.String()
}
