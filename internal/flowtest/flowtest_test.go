package flowtest_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flowtest"
)

// upper fails on "bad", and keeps "stuck" in its queue.
var upper = component.Transform("test.Upper", "", func(s *component.Spec) component.TransformFunc {
	s.FreeOfEffects()
	tag := component.Expr(s, "Tag", component.NonEmpty, "").Default("none")
	success := s.Relationship("success", "")
	s.Failure("failure", "").Penalizing()
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		content, _ := f.Bytes(1 << 20)
		switch string(content) {
		case "bad":
			return nil, errors.New("it is bad")
		case "stuck":
			return nil, component.Retry(errors.New("not now"))
		}
		value, _ := tag.Eval(f)
		f.Set("tag", value)
		f.Session().Count("seen", 1)
		_, err := f.Write().WriteString(strings.ToUpper(string(content)))
		return success, err
	}
})

// deliver posts the content to a URL or writes it to a file.
var deliver = component.Transform("test.Deliver", "", func(s *component.Spec) component.TransformFunc {
	to, success := component.Prop(s, "To", component.NonEmpty, ""), s.Relationship("success", "")
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		if !strings.HasPrefix(to.Get(), "http:") {
			content, _ := f.Bytes(1 << 20)
			return success, os.WriteFile(to.Get(), content, 0o600)
		}
		resp, err := http.Post(to.Get(), "text/plain", f.Open())
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		f.Set("status", fmt.Sprint(resp.StatusCode))
		_, err = io.Copy(f.Write(), resp.Body)
		return success, err
	}
})

// refuse answers every request with 404.
var refuse = component.Listener("test.Refuse", "", func(s *component.Spec) component.ListenFunc {
	port, server := component.Prop(s, "Port", component.String, ""), &http.Server{Handler: http.NotFoundHandler()}
	var socket net.Listener
	s.OnStart(func(context.Context) (err error) {
		socket, err = net.Listen("tcp", "127.0.0.1:"+port.Get())
		return err
	})
	return func(ctx context.Context, _ component.Inlet) error {
		context.AfterFunc(ctx, func() { server.Close() })
		_ = server.Serve(socket)
		return nil
	}
})

// failures runs a test file, and returns what fails, as "LINE: message".
func failures(t *testing.T, text string) (lines []string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "a"+flowtest.Suffix)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	cases, problems := flowtest.Load(file)
	for _, c := range cases {
		problems = append(problems, c.Run(t.Context(), plan.NewCatalog(upper, deliver, refuse), flowtest.Runnel()).Failures...)
	}
	for _, problem := range problems {
		lines = append(lines, strings.TrimPrefix(problem.String(), file+":"))
	}
	return lines
}

const (
	toFile = "processor: Deliver, properties: {To: $TEST_DIR/a}, in: x, out: {success: x}, "
	toStub = "processor: Deliver, properties: {To: $TEST_URL/p}, in: x, "
	toPort = "processor: Refuse, properties: {Port: $TEST_PORT}, "
	chain  = "processor: null, flow: {inputPorts: {in: {to: Upper}}, outputPorts: [done], processors: " +
		"{Upper: {to: Send, terminate: failure}, Send: {type: Deliver, properties: {To: $TEST_DIR/a}, to: done}}}, "
	handled = "processor: null, stubs: {Send: {}}, flow: {inputPorts: {in: {to: Upper}}, processors: " +
		"{Upper: {penalty: 0 sec, to: {failure: Send}, terminate: success}, Send: {type: Deliver, properties: {To: a}, terminate: success}}}, "
)

// Each test is one line, with the part of its only failure that matters, or "" if it passes.
func TestVerdicts(t *testing.T) {
	for _, test := range [][2]string{
		{"in: a, out: {success: A}", ""},
		{"in: a, out: {success: B}", `FlowFile 1 at "success": the content is "A", want "B"`},
		{"in: a", `FlowFiles at "success": 1, want 0`},
		{"in: bad", "(it is bad)"},
		{"out: {Success: []}", `did you mean "success"`},
		{"in: {base64: YQ==, repeat: 3, count: 2}, out: {success: {matches: A+, count: 2}}", ""},
		{"in: ab, out: {success: {matches: A|X}}", "does not match"},
		{"in: {content: a, repeat: 999}, out: {success: {content: A, repeat: 1000}}", "(from byte 949 of 999)"},
		{"in: {file: a.test.yaml}, out: {success: {matches: PROCESSOR.*}}", ""},
		{"in: a, out: {success: {attributes: {tag: none, other: null, uuid: {matches: '.{36}'}}}}", ""},
		{"in: a, out: {success: {attributes: {tag: null}}}", "want it absent"},
		{"in: a, out: {success: {attributes: {other: ''}}}", `"other" is absent`},
		{"in: a, out: {success: {attributes: {tag: 007}}}", `is "none", want "007"`},
		{"parameters: {p: v}, properties: {Tag: '#{p}'}, in: a, out: {success: {attributes: {tag: v}}}", ""},
		{"in: bad, out: {failure: {penalized: false}}", "penalized is true"},
		{"in: [a, b], out: {success: [{}, A]}", `FlowFile 2 at "success"`},
		{"in: [a, b], out: {success: [{}, A]}, ordered: false", ""},
		{"in: [a, b], out: {success: [A, A]}, ordered: false", `the content is "B", want "A"`},
		{"in: a, out: {success: A}, counters: {seen: 2}", `"seen" is 1, want 2`},
		{"in: a, out: {success: A}, then: {in: b, out: {success: B}, counters: {seen: 2}}", ""},
		{"in: stuck", "still queued: 1, want 0"},
		{"in: stuck, queued: 1", ""},

		{"properties: {Tag: ''}, invalid: must not be empty", ""},
		{"properties: {Tag: ''}, invalid: too long", "want a refusal with"},
		{"properties: {Tag: ''}", "the configuration is refused"},
		{"invalid: Tag", "is valid, want it refused"},
		{"processor: Uper", `did you mean "Upper"`},

		{toFile + "files: {b: y, c/: null}, filesAfter: {a: {content: x, mode: 600}, b: y, c/: null}", ""},
		{toFile + "files: {b: y}, then: {files: {b: null}, filesAfter: {a: x}}", ""},
		{toFile + "filesAfter: {}", `"a" is there, and is not listed`},
		{toFile + "filesAfter: {a: x, b: y}", `"b" is missing`},
		{toFile + "filesAfter: {a: {modified: 2020-01-01T00:00:00Z}}", "it was modified at"},
		{toFile + "files: {../b: y}", "escapes"},
		{"processor: Deliver, properties: {To: $TEST_URL}, responses: [{status: 201, content: one}, two], in: {count: 3}, " +
			"out: {success: [{content: one, attributes: {status: 201}}, two, two]}", ""},
		{toStub + "out: {success: ''}, requests: {method: POST, path: /p, content: x, headers: {content-type: text/plain}}", ""},
		{toStub + "out: {success: ''}, requests: {path: /q}", `request 1: the path is "/p"`},
		{toStub + "out: {success: ''}, requests: []", "HTTP stub: 1, want 0"},
		{toPort + "send: {reply: {status: 404, matches: 404.*}}", ""},
		{toPort + "send: x", "the status is 404, want 200"},

		{chain + "in: a", `["Send"] may reach outside`},
		{chain + "allow: Send, in: [a, bad], out: {done: A, Upper/failure: bad}, filesAfter: {a: A}", ""},
		{chain + "stubs: {Send: {}}, in: bad, out: {}", `at "Upper/failure" (it is bad)`},
		{chain + "stubs: {Send: {}}, in: [bad, bad], failed: 2, then: [{in: a, out: {done: A}}, {in: bad, failed: 1}]", ""},
		{chain + "stubs: {Send: {}}, in: a, out: {done: A}, failed: 1", "terminated: 0, want 1"},
		{handled + "in: bad", `at "Send/success" (it is bad)`},
		{handled + "in: bad, out: {Upper/failure: bad}", ""},
		{"ordered: true", "no input and expects nothing"},
		{"out: {}", ""},
		{chain + "stubs: {Send: canned}, in: a, out: {done: canned}, filesAfter: {}", ""},
		{chain + "stubs: {Send: {}}, in: {to: Send, content: a}, out: {done: a}", ""},
		{chain + "stubs: {Sent: {}}", `did you mean "Send"`},
		{chain + "stubs: {Send: {route: failure}}", "route must be one of"},
		{chain + "allow: Send, out: {dome: a}", `did you mean "done"`},

		{"in: {contnet: a}", `unknown key "contnet"; did you mean "content"?`},
		{"in: a, in: b", "given twice"},
		{"in: {content: a, base64: YQ==}", "give one of"},
		{"in: {content: {a: 1}}", "must be a single value"},
		{"in: {content: abc, repeat: 999999999}", "larger than the limit"},
		{"in: {count: -1}", "not a whole number"},
		{"in: {file: absent}", "no such file"},
		{"out: {success: {matches: '('}}", "missing closing"},
		{"group: G", "not both"},
	} {
		text, want := test[0], test[1]
		got := failures(t, "processor: Upper\ntests:\n  - {name: one, "+text+"}\n")
		if want == "" && got != nil || want != "" && (len(got) != 1 || !strings.HasPrefix(got[0], "3: ") || !strings.Contains(got[0], want)) {
			t.Errorf("%s\n got: %q\nwant: %q", text, got, want)
		}
	}
}

func TestFailuresNameTheLineInAFileSavedAnyWay(t *testing.T) {
	text := `processor: Upper
properties: {Tag: inherited}
tests:
  - name: unsets a default
    properties: {Tag: null}
    in: |
      a
    out:
      success:
        - content: "A\n"
          attributes:
            tag: inherited
`
	var utf16 strings.Builder
	for _, c := range []byte(text) {
		utf16.Write([]byte{c, 0})
	}
	for _, saved := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), text + "---\n", "\xff\xfe" + utf16.String()} {
		if got := failures(t, saved); len(got) != 1 || !strings.HasPrefix(got[0], "12: ") {
			t.Errorf("%q gives %q", saved, got)
		}
	}
}

func TestMalformedFiles(t *testing.T) {
	for text, want := range map[string]string{
		"":                   "is empty",
		"processor: Upper":   `no "tests"`,
		"tests: [":           "not valid YAML",
		"tests: [~]":         "the test is empty",
		"tests: [a]":         "must be a mapping",
		"a: 1\n---\nb: 2":    "second YAML document",
		"tests: &a [*a, *a]": "aliases expand",
		"processor: Upper\ntests: [{name: a}, {name: a}]":                "has this name too",
		"processor: Upper\nproperties:\n  Tag: #{p}\ntests: {name: a}":   "for a comment",
		"processor: Upper\nproperties:\n  Tag: a #{p}\ntests: {name: a}": "for a comment",
	} {
		if got := strings.Join(failures(t, text), "\n"); !strings.Contains(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
	if _, err := flowtest.Find(t.TempDir()); err == nil {
		t.Error("a directory without tests passed")
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("processor: A\nanchors: [&a {in: x}]\ntests: [{<<: *a, name: b, out: {c: {attributes: {d: ~}}}}]")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "file") {
			t.Skip("it could name any file")
		}
		file := filepath.Join(t.TempDir(), "a")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if cases, problems := flowtest.Load(file); (cases == nil) == (problems == nil) {
			t.Errorf("cases %v, problems %v", cases, problems)
		}
	})
}
