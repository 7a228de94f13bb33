package core

import (
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

// logged returns the lines for one FlowFile, with its uuid as ID.
func logged(t *testing.T, processor *component.Type, content string, properties ...string) []string {
	t.Helper()
	run := componenttest.New(t, processor, properties...)
	run.Enqueue(content, "filename", "f", "b", "2", "a", "1", "ab", "3", "level", "Error")
	run.Drain()
	id := run.Next("success").Content(content).Attributes["uuid"]
	lines := run.Logs()
	for i := range lines {
		lines[i] = strings.ReplaceAll(lines[i], id, "ID")
	}
	return lines
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLogMessage(t *testing.T) {
	wantLines(t, logged(t, LogMessage, "", "log-prefix", "${a}: ", "log-message", "got ${b}", "log-level", "${level}"), "ERROR 1: got 2")
	wantLines(t, logged(t, LogMessage, "", "Log Prefix", " ${missing}", "Log Message", "100%d {}"), "INFO 100%d {}")
}

func TestNoLoggedLineIsSkipped(t *testing.T) {
	const n = 500
	for _, run := range []*componenttest.Run{
		componenttest.New(t, LogMessage, "Log Level", "warn", "Log Message", "again"),
		componenttest.New(t, LogAttribute, "Log Level", "warn", "Output Format", "Single Line"),
	} {
		for range n {
			run.Enqueue("")
		}
		if run.Drain(); len(run.Logs()) != n {
			t.Errorf("got %d lines", len(run.Logs()))
		}
	}
}

func TestLogAttributeSelects(t *testing.T) {
	for want, selection := range map[string][]string{
		"a=1 ab=3 b=2 filename=f level=Error path=./ uuid=ID": nil,
		"a=1 b=2":  {"Attributes to Log", "b , a,missing"},
		"a=1 ab=3": {"attributes-to-log-regex", "a.*"},
		"ab=3":     {"Attributes to Log", "ab,b", "Attributes to Log Regular Expression", "a.*"},
		"b=2":      {"Attributes to Ignore", "a, ab", "attributes-to-ignore-regex", ".{4,}"},
	} {
		lines := logged(t, LogAttribute, "", append(selection, "Output Format", "Single Line", "Log FlowFile Properties", "false")...)
		wantLines(t, lines, "INFO FlowFile uuid=ID attributes=["+want+"]")
	}
}

func TestLogAttributeLinePerAttribute(t *testing.T) {
	lines := logged(t, LogAttribute, "caf\xe9", "Attributes to Log", "a,b", "Log prefix", "step ${a}", "Log Payload", "true", "character-set", "ISO-8859-1")
	if !strings.HasPrefix(lines[0], "INFO step 1 uuid=ID entryDate=") || !strings.HasSuffix(lines[0], " fileSize=4") {
		t.Errorf("the first line is %q", lines[0])
	}
	wantLines(t, lines[1:], "INFO step 1 uuid=ID attributes=[a=1]", "INFO step 1 uuid=ID attributes=[b=2]", "INFO step 1 uuid=ID payload=café")
}

func TestLogAttributeLeavesOutALargePayload(t *testing.T) {
	lines := logged(t, LogAttribute, strings.Repeat("x", maxLoggedPayload), "Log Payload", "true", "Attributes to Log", "none")
	wantLines(t, lines[1:], "INFO FlowFile uuid=ID payloadOmitted=the content is 1 MB or more")
}
