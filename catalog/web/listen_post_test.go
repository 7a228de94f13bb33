package web

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/internal/flowfilev3"
	"runnel.example/runnel/component"
)

// watchedSession notes the events of the FlowFiles that it creates.
type watchedSession struct {
	component.Session
	events *[]component.Event
}

type watchedFile struct {
	component.FlowFile
	events *[]component.Event
}

func (s watchedSession) Create() component.FlowFile { return watchedFile{s.Session.Create(), s.events} }

func (s watchedSession) Transfer(f component.FlowFile, to *component.Relationship) error {
	return s.Session.Transfer(f.(watchedFile).FlowFile, to)
}

func (f watchedFile) Report(e component.Event) { *f.events = append(*f.events, e) }

func TestListenReportsTheSendersUUID(t *testing.T) {
	var packaged strings.Builder
	attributes := maps.All(map[string]string{"uuid": "inner"})
	if err := flowfilev3.NewWriter(&packaged, flowfilev3.V3).Write(attributes, 1, strings.NewReader("a")); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ contentType, header, want string }{
		{"text/plain", "", ""},
		{"text/plain", "outer", "urn:nifi:outer"},
		{"application/flowfile-v3", "", "urn:nifi:inner"},
		{"application/flowfile-v3", "outer", "urn:nifi:outer"},
		{"text/plain", strings.Repeat("u", 1000), "urn:nifi:" + strings.Repeat("u", maxSourceID)},
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(packaged.String()))
		request.Header = http.Header{"Content-Type": {c.contentType}, "Uuid": {c.header}}
		var events []component.Event
		onePost := component.Source("test.OnePost", "", func(s *component.Spec) component.SourceFunc {
			settings := declareListen(s)
			settings.limits = roomy
			s.Endless(nil)
			return func(_ context.Context, out component.Emitter) error {
				p := newPost(&receiver{listenSettings: settings})
				if err := p.begin(httptest.NewRecorder(), request, &sender{}); err != nil {
					return err
				}
				return out.Do(func(s component.Session) error { return p.read(watchedSession{s, &events}) })
			}
		})
		newListener(t, onePost).Drain()
		if len(events) != 1 || events[0].SourceID != c.want {
			t.Errorf("%s with the header %q: got %+v, want the source id %q", c.contentType, c.header, events, c.want)
		}
	}
}
