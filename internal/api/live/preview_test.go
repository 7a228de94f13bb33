package live_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/catalog"
	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/store/provenance"
)

const previews = "/runnel-api/previews"

// lastEvent returns the id of the newest provenance event.
func (r *rig) lastEvent() uint64 {
	r.Must(r.Node.Data.Sync(r.Context()))
	events, err := r.Node.Provenance.Search(r.Context(), provenance.Query{Limit: 1})
	r.Must(err)
	return events[0].ID
}

// trying is a request to preview a new processor on some texts.
func trying(kind string, properties object, texts ...string) object {
	var inputs []object
	for _, text := range texts {
		inputs = append(inputs, object{"text": text})
	}
	return object{"processor": object{"type": kind, "parentGroupId": "root", "config": object{"properties": properties}}, "flowFiles": inputs}
}

func (r *rig) preview(request object) wire.Preview {
	r.Helper()
	return apitest.As[wire.Preview](r.Do("POST", previews, request))
}

// outputs gives each as "relationship: text".
func outputs(p wire.Preview) (all []string) {
	for _, out := range p.Outputs {
		text, _, _ := strings.Cut(*out.Text, "\x00") // a FlowFile package goes on with a random uuid
		all = append(all, out.Relationship+": "+text)
	}
	return all
}

func TestPreviewOfADraftChangesNothing(t *testing.T) {
	r := newRig(t, counting).start()
	r.pass("body", "filename", "a.csv")
	event := r.lastEvent()
	flow, position := r.Node.Control.Snapshot(), r.Node.Data.Position()
	draft := object{"id": r.ID("Stamp"), "config": object{"properties": object{"where": "#{region}/${filename}"}}}
	for _, source := range []object{{"connectionId": r.out("Stamp")}, {"eventId": event}} {
		p := r.preview(object{"processor": draft, "flowFiles": []object{source}})
		r.equal("outputs", outputs(p), []string{"success: body"})
		in, out := p.Inputs[0].Attributes, p.Outputs[0].Attributes
		r.equal("attributes", []string{in["where"], out["where"], out["n"], out["uuid"]}, []string{"", "eu/a.csv", "2", in["uuid"]})
		r.equal("state", p.State, []wire.PreviewStateChange{
			{Scope: "LOCAL", Key: "n", Before: new("1"), After: new("2")}, {Scope: "LOCAL", Key: "where", After: new("eu/a.csv")},
		})
		r.equal("problems", len(p.Problems), 0)
	}
	logged := r.preview(trying("LogMessage", object{"Log Level": "error", "Log Message": "previewed ${fileSize}"}, "abc"))
	r.equal("log", logged.Log, []wire.PreviewLogLine{{Level: "ERROR", Message: "previewed 3"}})
	r.equal("counters", r.preview(trying("UpdateCounter", object{"Counter Name": "seen"}, "a", "b")).Counters, object{"seen": 2})

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Node.Control.Snapshot() != flow || r.Node.Data.Position() != position || strings.Contains(show(r.lines), "previewed") || len(r.Node.Engine.Status().Counters) > 0 {
		t.Error("a preview has left a trace")
	}
}

// A type that is missing here must be read for what it reaches on the machine before it is added.
func TestEveryTypeFreeOfEffects(t *testing.T) {
	r := newRig(t, `services: {JsonTreeReader: {state: ENABLED}, JsonRecordSetWriter: {state: ENABLED}}`).start()
	reader, one := r.ID("JsonTreeReader"), []string{`{"a":1}`}
	onJSON := func(name, value string) object {
		return object{"Record Reader": reader, "Record Writer": r.ID("JsonRecordSetWriter"), name: value}
	}
	cases := map[string]struct {
		properties   object
		inputs, want []string
	}{
		"CalculateRecordStats": {object{"Record Reader": reader}, one, []string{`success: {"a":1}`}},
		"ConvertRecord":        {onJSON("Include Zero Record FlowFiles", "true"), one, []string{`success: [{"a":1}]`}},
		"ExtractAvroMetadata":  {nil, []string{"a"}, []string{"failure: a"}},
		"ExtractRecordSchema":  {object{"Record Reader": reader}, one, []string{`success: {"a":1}`}},
		"ForkEnrichment":       {nil, []string{"a"}, []string{"original: a", "enrichment: a"}},
		"ForkRecord":           {onJSON("each", "/a"), []string{"{"}, []string{"failure: {"}},
		"GenerateRecord":       {object{"Record Writer": r.ID("JsonRecordSetWriter"), "Number of Records": "1", "Null Value Percentage": "100", "a": "Name.name"}, nil, []string{`success: [{"a":null}]`}},
		"JoinEnrichment":       {object{"Original Record Reader": reader, "Enrichment Record Reader": reader, "Record Writer": r.ID("JsonRecordSetWriter")}, []string{"a"}, []string{"failure: a"}},
		"JoltTransformJSON":    {object{"Jolt Transform": "jolt-transform-sort"}, []string{`{"b":1,"a":2}`}, []string{`success: {"a":2,"b":1}`}},
		"JoltTransformRecord":  {onJSON("Jolt Transform", "jolt-transform-sort"), one, []string{`success: [{"a":1}]`, `original: {"a":1}`}},
		"MergeRecord":          {onJSON("Minimum Number of Records", "9"), one, []string{`merged: [{"a":1}]`, `original: {"a":1}`}},
		"PartitionRecord":      {onJSON("a", "/a"), one, []string{`success: [{"a":1}]`, `original: {"a":1}`}},
		"QueryRecord":          {onJSON("all", "SELECT a AS b FROM FLOWFILE"), one, []string{`all: [{"b":1}]`, `original: {"a":1}`}},
		"RemoveRecordField":    {onJSON("gone", "/b"), []string{`{"a":1,"b":2}`}, []string{`success: [{"a":1}]`}},
		"RenameRecordField":    {onJSON("/a", "b"), one, []string{`success: [{"b":1}]`}},
		"SampleRecord":         {onJSON("Reservoir Size", "1"), one, []string{`success: [{"a":1}]`, `original: {"a":1}`}},
		"SplitAvro":            {nil, []string{"a"}, []string{"failure: a"}},
		"SplitExcel":           {nil, []string{"a"}, []string{"failure: a"}},
		"SplitRecord":          {onJSON("Records Per Split", "1"), one, []string{`splits: {"a":1}`, `original: {"a":1}`}},
		"ValidateRecord":       {onJSON("Allow Extra Fields", "false"), one, []string{`valid: [{"a":1}]`}},
		"UpdateRecord":         {onJSON("/a", "2"), one, []string{`success: [{"a":2}]`}},

		"AttributeRollingWindow": {object{"Value to Track": "1", "Time Window": "1 min"}, []string{"a"}, []string{"success: a"}},
		"ControlRate":            {object{"Maximum Rate": "1 B", "Grouping Attribute": "g"}, []string{"a", "b"}, []string{"success: a"}},
		"DistributeLoad":         {object{"Number of Relationships": "2"}, []string{"a", "b"}, []string{"1: a", "2: b"}},
		"DuplicateFlowFile":      {object{"Number of Copies": "1"}, []string{"a"}, []string{"success: a", "success: a"}},
		"EnforceOrder":           {object{"Order Attribute": "n"}, []string{"a"}, []string{"failure: a"}},
		"MonitorActivity":        {nil, []string{"a"}, []string{"success: a"}},
		"RetryFlowFile":          {nil, []string{"a"}, []string{"retry: a"}},
		"UpdateGauge":            {object{"Gauge Name": "g", "Gauge Value": "1"}, []string{"a"}, []string{"success: a"}},

		"AttributesToCSV":        {object{"Attribute List": "path", "Destination": "flowfile-content", "Include Core Attributes": "false"}, []string{""}, []string{"success: ./"}},
		"ConvertCharacterSet":    {object{"Input Character Set": "UTF-8", "Output Character Set": "US-ASCII"}, []string{"a"}, []string{"success: a"}},
		"CountText":              {nil, []string{"a"}, []string{"success: a"}},
		"EncodeContent":          {nil, []string{"a"}, []string{"success: YQ=="}},
		"FilterAttribute":        {object{"Filtered Attributes": "a"}, []string{"a"}, []string{"success: a"}},
		"ModifyBytes":            {object{"Start Offset": "1 B"}, []string{"ab"}, []string{"success: b"}},
		"ReplaceTextWithMapping": {object{"Mapping File": "a b"}, []string{"a c"}, []string{"success: b c"}},
		"RouteOnContent":         {object{"hit": "a"}, []string{"a", "b"}, []string{"hit: a", "unmatched: b"}},
		"RouteText":              {object{"Matching Strategy": "Equals", "hit": "a"}, []string{"a\nb"}, []string{"hit: a\n", "unmatched: b", "original: a\nb"}},
		"ScanAttribute":          {object{"Dictionary File": "preview_test.go"}, []string{"a"}, nil}, // a preview reads no files
		"ScanContent":            {object{"Dictionary File": "preview_test.go"}, []string{"a"}, nil},
		"SegmentContent":         {object{"Segment Size": "1 B"}, []string{"ab"}, []string{"segments: a", "segments: b", "original: ab"}},
		"SplitContent":           {object{"Byte Sequence": "2C"}, []string{"a,b"}, []string{"splits: a", "splits: b", "original: a,b"}},

		"ExtractEmailAttachments": {nil, []string{"a"}, []string{"failure: a"}},
		"ExtractEmailHeaders":     {nil, []string{"From: a"}, []string{"success: From: a"}},
		"ExtractHL7Attributes":    {nil, []string{"a"}, []string{"failure: a"}},
		"IdentifyMimeType":        {nil, []string{"a"}, []string{"success: a"}},
		"ModifyCompression":       {nil, []string{"a"}, []string{"success: a"}},
		"PackageFlowFile":         {nil, []string{"a"}, []string{"success: NiFiFF3", "original: a"}},
		"RouteHL7":                {nil, []string{"a"}, []string{"failure: a"}},
		"UnpackContent":           {nil, []string{"a"}, []string{"failure: a"}},

		"EvaluateXPath":   {object{"a": "/a", "Return Type": "string"}, []string{"<a>b</a>"}, []string{"matched: b"}},
		"ExtractGrok":     {object{"Grok Expression": "%{INT:n}"}, []string{"1"}, []string{"matched: 1"}},
		"FlattenJson":     {nil, []string{`{"a":{"b":1}}`}, []string{`success: {"a.b":1}`}},
		"ParseSyslog":     {nil, []string{"a"}, []string{"failure: a"}},
		"ParseSyslog5424": {nil, []string{"a"}, []string{"failure: a"}},
		"SplitXml":        {nil, []string{"<a/>"}, []string{"original: <a/>"}},
		"ValidateCsv":     {nil, []string{"a"}, []string{"valid: a"}},
		"ValidateJson":    {object{"JSON Schema": "{}"}, one, []string{`valid: {"a":1}`}},

		"CryptographicHashContent": {nil, []string{"a"}, []string{"success: a"}},
		"VerifyContentMAC":         {object{"Message Authentication Code Algorithm": "HmacSHA256", "Message Authentication Code": "00", "Secret Key": "00"}, []string{"a"}, []string{"failure: a"}},

		"AttributesToJSON": {object{"Attributes List": "path", "Destination": "flowfile-content", "Include Core Attributes": "false"}, []string{""}, []string{`success: {"path":"./"}`}},
		"CompressContent":  {object{"Mode": "decompress", "Compression Format": "gzip"}, []string{"plain"}, []string{"failure: plain"}},
		"EvaluateJsonPath": {object{"a": "$.a"}, []string{`{"a":"b"}`}, []string{"matched: b"}},
		"ExtractText":      {object{"a": "(b)"}, []string{"abc", "x"}, []string{"matched: abc", "unmatched: x"}},
		"GenerateFlowFile": {object{"Custom Text": "hi", "Batch Size": "2"}, nil, []string{"success: hi", "success: hi"}},
		"LogAttribute":     {nil, []string{"a"}, []string{"success: a"}},
		"LogMessage":       {nil, []string{"a"}, []string{"success: a"}},
		"MergeContent":     {object{"Minimum Number of Entries": "100"}, []string{"a", "b"}, []string{"merged: ab", "original: a", "original: b"}},
		"ReplaceText":      {object{"Search Value": "a", "Replacement Value": "b"}, []string{"aca"}, []string{"success: bcb"}},
		"RouteOnAttribute": {object{"large": "${fileSize:gt(1)}"}, []string{"ab", "a"}, []string{"unmatched: a", "large: ab"}},
		"SplitJson":        {object{"JsonPath Expression": "$"}, []string{"[1,2]"}, []string{"split: 1", "split: 2", "original: [1,2]"}},
		"SplitText":        {object{"Line Split Count": "1"}, []string{"a\nb"}, []string{"splits: a", "splits: b", "original: a\nb"}},
		"UpdateAttribute":  {nil, []string{"a"}, []string{"success: a"}},
		"UpdateCounter":    {object{"Counter Name": "c"}, []string{"a"}, []string{"success: a"}},
	}
	for _, kind := range catalog.All {
		c, known := cases[kind.Name()]
		switch d := kind.Describe(); {
		case d.FreeOfEffects != known:
			t.Errorf("%s: free of effects is %v", d.Name, d.FreeOfEffects)
		case known:
			p := r.preview(trying(d.Name, c.properties, c.inputs...))
			r.equal(d.Name+" "+p.Failure, slices.Sorted(slices.Values(outputs(p))), slices.Sorted(slices.Values(c.want)))
		default:
			r.Do("POST", previews, trying(d.Name, nil, "a")).Want(409)
		}
	}
}

func TestPreviewReportsTrouble(t *testing.T) {
	r := newRig(t, counting)
	p := r.preview(trying("SplitText", object{"Line Split Count": "few"}, "a"))
	r.equal("invalid", []any{p.Failure, p.Problems[0].Property, len(p.Outputs)}, []any{"its properties are not valid", "Line Split Count", 0})
	p = r.preview(trying("UpdateCounter", object{"Counter Name": "c", "Delta": "${path}"}, "a"))
	r.equal("rolled back", []any{p.Kept, p.Log[0].Level, len(p.Outputs)}, []any{1, "ERROR", 0})
	for want, request := range map[string]object{
		"needs a FlowFile": trying("UpdateAttribute", nil), "takes no FlowFiles": trying("GenerateFlowFile", nil, "a"),
		"the port is taken": trying("Greet", object{"Setting": "broken"}, "a"), "panic": trying("Greet", object{"Setting": "panic"}, "a"),
	} {
		if failure := r.preview(request).Failure; !strings.Contains(failure, want) {
			t.Errorf("no %q in %q", want, failure)
		}
	}
	r.Do("POST", previews, object{}).Want(400, "needs a processor")
	r.Do("POST", previews, object{"processor": object{"id": "none"}}).Want(404)
}

func TestPreviewUsesRunningServices(t *testing.T) {
	r := newRig(t, chain)
	request := object{"processor": object{"id": r.ID("Greet")}, "flowFiles": []object{{}}}
	r.Do("POST", previews, request).Want(200, `"failure":"the controller service \"Hello\" is not enabled"`)
	r.start()
	r.equal("greeting", r.preview(request).Outputs[0].Attributes["greeting"], "hello")
	r.equal("starts of the service", r.started()["Hello"], 1)
	r.configure("Hello", "", object{"Greeting": "hi"}).Want(200, `"resumed":true`)
}

func TestPreviewRevealsNothing(t *testing.T) {
	r := newRig(t, counting)
	file := filepath.Join(t.TempDir(), "key")
	r.Must(os.WriteFile(file, []byte("hunter2"), 0o600))
	cut := trying("Greet", object{"Password": "#{token}"}, "a")
	cut["bytes"] = 8
	for want, request := range map[string]object{
		`"leak":"********"`:            trying("Greet", object{"Password": "#{token}"}, "a"),
		`"text":"is *****"`:            cut,
		"only in a sensitive property": trying("UpdateAttribute", object{"a": "#{token}"}, "a"),
		"the specification as text":    trying("JoltTransformJSON", object{"Jolt Specification": "${literal('" + file + "')}${uuid:substring(0, 0)}"}, "{}"),
		"a preview reads no files":     trying("MergeContent", object{"Delimiter Strategy": "Filename", "Header": file}, "a"),
	} {
		if body := r.Do("POST", previews, request).Want(200, want).Body; strings.Contains(body, "hunte") {
			t.Errorf("the secret is in %s", body)
		}
	}

	doc, saved := r.Document(), object{"processor": object{"id": r.ID("Stamp")}, "flowFiles": []object{{"connectionId": r.input()}}}
	r.feed(r.input(), "a")
	for _, right := range []control.Access{control.Component.Write(r.ID("Stamp")), control.Component.Read(r.ID("Stamp")), control.Data.Read(r.input())} {
		r.deny(right)
		r.Do("POST", previews, saved).Want(403)
	}
	for _, right := range []control.Access{control.Component.Write(doc.Root().ID), control.Component.Read(doc.Contexts()[0].ID)} {
		r.deny(right)
		r.Do("POST", previews, trying("UpdateAttribute", object{"a": "#{region}"}, "a")).Want(403)
	}
}

func TestPreviewHasLimits(t *testing.T) {
	r := newRig(t, counting)
	p := r.preview(trying("SplitText", object{"Line Split Count": "1"}, strings.Repeat("a\n", 20_000)))
	r.equal("listed", len(p.Outputs), 11)
	r.equal("totals", slices.Contains(p.Relationships, wire.PreviewRelationship{Name: "splits", Count: 20_000, Bytes: 20_000}), true)
	r.equal("excerpt", []any{len(*p.Inputs[0].Text), p.Inputs[0].Truncated}, []any{4096, true})

	r.Do("POST", previews, trying("GenerateFlowFile", object{"File Size": "100 GB"})).Want(200, "wrote more than the 64 MB")
	r.Do("POST", previews, trying("GenerateFlowFile", object{"Batch Size": "2000000000"})).Want(200, "more than the 100000 FlowFiles")
	r.Do("POST", previews, trying("SplitText", object{"Line Split Count": "1"}, strings.Repeat("a\n", 100_001))).Want(200, "more than the 100000 FlowFiles")
	heavy := object{"Batch Size": "2000000000", "a": "${literal('x'):repeat(1000000)}"}
	r.Do("POST", previews, trying("GenerateFlowFile", heavy)).Want(200, "64 MB of attributes")
	r.Do("POST", previews, trying("UpdateAttribute", nil, make([]string, 101)...)).Want(413, "at most 100")
	r.feed(r.input(), strings.Repeat("x", 16<<20))
	r.Do("POST", previews, object{"processor": object{"id": r.ID("Stamp")}, "flowFiles": []object{{"connectionId": r.input()}}}).Want(413, "16 MB")
	r.Do("POST", previews, object{"outputs": 101}).Want(400, "outputs must be from 0 to 100")
}

func TestOnlyTwoPreviewsRunAtOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t, counting)
	slow, replies := trying("Greet", nil, "a"), make(chan apitest.Reply)
	slow["processor"].(object)["name"] = "Slow"
	for range 2 {
		go func() { replies <- r.Do("POST", previews, slow) }()
	}
	r.Eventually("both to start", func() bool { return r.started()["Slow"] == 2 })
	third := r.Do("POST", previews, slow)
	close(r.gate)
	(<-replies).Want(200)
	(<-replies).Want(200)
	third.Want(429, "2 previews")
}
