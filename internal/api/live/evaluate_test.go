package live_test

import (
	"strings"
	"testing"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
)

const evaluations = "/runnel-api/expressions/evaluations"

const counting = `
parameters: {region: eu, token: {sensitive: true, value: hunter2}}
funnels:
	In: {to: Stamp}
	End: {}
processors:
	Stamp:
		type: UpdateAttribute
		properties:
			Store State: Store state locally
			Stateful Variables Initial Value: "0"
			n: "${getStateValue('n'):plus(1)}"
			indirect: "${inner:evaluateELString()}"
		terminate: set state fail
		to: End
`

// input returns the id of the connection to Stamp.
func (r *rig) input() string {
	for c := range r.Document().Incoming(r.ID("Stamp")) {
		return c.ID
	}
	r.Fatal("nothing leads to Stamp")
	return ""
}

// pass has Stamp work on one FlowFile.
func (r *rig) pass(content string, pairs ...string) {
	before := r.queued(r.out("Stamp"))
	r.feed(r.input(), content, pairs...)
	r.Eventually("the FlowFile", func() bool { return r.queued(r.out("Stamp")) > before && r.queued(r.input()) == 0 })
}

func (r *rig) evaluate(text string, request object) wire.Evaluation {
	r.Helper()
	request["expression"] = text
	return apitest.As[wire.Evaluation](r.Do("POST", evaluations, request))
}

func given(name, value string) object {
	return object{"flowFile": object{"attributes": object{name: value}}}
}

func TestEvaluate(t *testing.T) {
	r := newRig(t, counting).start()
	r.pass("twelve bytes", "filename", "a.csv")
	queued := object{"flowFile": object{"connectionId": r.out("Stamp")}}
	r.equal("queued", r.evaluate("#{region}/${filename:toUpper()} ${fileSize} ${n}", queued).Value, "eu/A.CSV 12 1")
	for f, err := range r.Node.Data.Peek(r.Node.Data.Queue(r.out("Stamp")), 1) {
		r.Must(err)
		r.equal("uuid", r.evaluate("${uuid}", queued).Value, f.UUID())
		past := object{"flowFile": object{"eventId": r.lastEvent(), "side": "input"}}
		r.equal("past", r.evaluate("${uuid} ${n:isNull()} ${fileSize}", past).Value, f.UUID()+" true 12")
	}
	r.equal("given", r.evaluate("${a}${fileSize}", object{"flowFile": object{"attributes": object{"a": "A"}, "text": "xy"}}).Value, "A2")
	r.equal("none", r.evaluate("${a}", object{}).Value, "")
	for range 2 {
		r.equal("state", r.evaluate("${getStateValue('n'):plus(1)}", object{"processorId": r.ID("Stamp")}).Value, "2")
	}
	r.equal("nextInt", r.evaluate("${nextInt()}", object{}).Value, r.evaluate("${nextInt()}", object{}).Value)
	long := r.evaluate("${literal('€'):repeat(400000)}", object{})
	r.equal("long", []any{long.Truncated, len(*long.Value)}, []any{true, 1<<20 - 1})

	r.equal("syntax", r.evaluate("a\n${b:toUper()}", object{}).Error,
		wire.ExpressionError{Message: `unknown function "toUper"; did you mean "toUpper"?`, Syntax: true, Line: 2, Column: 5})
	e := r.evaluate("${a:evaluateELString()}", given("a", "......${b:nope()}")).Error
	r.equal("failure", []any{e.Syntax, e.Column, e.Function}, []any{false, 5, "evaluateELString"})
}

func TestEvaluateRevealsNothing(t *testing.T) {
	t.Setenv("RUNNEL_ADMIN_PASSWORD", "hunter2")
	t.Setenv("LIVE_TEST", "plain")
	r := newRig(t, counting)
	for _, text := range []string{"#{token}", "${#{token}}", "${literal('a'):append(#{token})}"} {
		r.equal(text, r.evaluate(text, object{}).Error.Message, `the parameter "token" is sensitive, and cannot be shown`)
	}
	for _, text := range []string{"#{token}", "${#{token}}", "${RUNNEL_ADMIN_PASSWORD}", "${allAttributes('RUNNEL_ADMIN_PASSWORD'):join('')}"} {
		r.equal(text, r.evaluate("${a:evaluateELString()}", given("a", text)).Value, "")
	}
	r.equal("environment", r.evaluate("${LIVE_TEST}${RUNNEL_ADMIN_PASSWORD}", object{}), wire.Evaluation{Value: new("plain")})

	doc := r.Document()
	r.deny(control.Component.Write(doc.Root().ID))
	r.equal("hidden", r.evaluate("${LIVE_TEST}${user.dir}${a:evaluateELString()}", given("a", "${LIVE_TEST}")), wire.Evaluation{Value: new(""), EnvironmentHidden: true})
	r.deny(control.Component.Read(doc.Contexts()[0].ID))
	r.equal("parameters", strings.Contains(r.evaluate("#{region}", object{}).Error.Message, "no right"), true)
	r.deny(control.Component.Write(r.ID("Stamp")))
	r.Do("POST", evaluations, object{"processorId": r.ID("Stamp")}).Want(403)
	r.deny(control.Data.Read(r.out("Stamp")))
	r.Do("POST", evaluations, object{"flowFile": object{"connectionId": r.out("Stamp")}}).Want(403)
}

// No change of a parameter can leave such a processor with an old value, since it has none.
func TestEvaluateELStringSeesNoParameter(t *testing.T) {
	r := newRig(t, counting).start()
	r.pass("", "inner", "[#{region}${#{region}}]")
	r.equal("value", r.evaluate("${indirect}", object{"flowFile": object{"connectionId": r.out("Stamp")}}).Value, "[]")
}

// endless is an expression that would take years.
func endless() string {
	text := "${literal('x')}"
	for range 20 {
		text = "${allDelineatedValues('a,b,c,d,e,f,g,h', ','):append(" + text + "):count()}"
	}
	return text
}

func TestEvaluateHasLimits(t *testing.T) {
	t.Parallel()
	r := newRig(t, counting)
	r.Do("POST", evaluations, object{"expression": endless()}).Want(200, "longer than the limit of 2s")
	r.Do("POST", evaluations, object{"expression": strings.Repeat("x", 1<<20+1)}).Want(413, "1 MB")
	r.Do("POST", evaluations, object{"groupId": "none"}).Want(404)
	for message, source := range map[string]object{
		"named or given": {"connectionId": "a", "text": "b"}, "illegal base64": {"base64": "!"},
		"text or base64": {"text": "a", "base64": "YQ=="}, "needs a name": {"attributes": object{"": "a"}},
	} {
		r.Do("POST", evaluations, object{"flowFile": source}).Want(400, message)
	}
}

func TestFunctions(t *testing.T) {
	r := newRig(t, counting)
	r.Do("GET", "/runnel-api/expressions/functions", nil).Want(200, `{"family":"Text","name":"substring","signature":"substring(start, [end])","subject":"text"`)
}

func TestEvaluateAs(t *testing.T) {
	r := newRig(t, counting)
	for _, c := range []struct{ as, text, value, failure string }{
		{"text", "#{region}/${a:nonsense(}", "eu/${a:nonsense(}", ""},
		{"text", "#{token}", "", "is sensitive"},
		{"text", "#{absent}", "", "is not defined"},
		{"condition", "${a:isNull()}", "true", ""},
		{"condition", "${a}", "", "true or false"},
		{"condition", "true", "", "true or false"},
	} {
		got := r.evaluate(c.text, object{"as": c.as})
		if c.failure == "" && (got.Value == nil || *got.Value != c.value) ||
			c.failure != "" && (got.Error == nil || !got.Error.Syntax || !strings.Contains(got.Error.Message, c.failure)) {
			t.Errorf("%s as %s gives %+v, %+v", c.text, c.as, got.Value, got.Error)
		}
	}
	r.Do("POST", evaluations, object{"expression": "a", "as": "number"}).Want(400, "condition or text")
}
