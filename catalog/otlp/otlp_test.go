package otlp

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"io"
	"net/http"
	"net/netip"
	"os"
	"regexp"
	"strings"
	"testing"

	common "go.opentelemetry.io/proto/otlp/common/v1"
	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/compat"
	_ "runnel.example/runnel/internal/rapidseed"
)

func TestFlows(t *testing.T) { compat.Run(t, "testdata", All...) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// post sends over HTTP/2 without TLS, and returns the answer once it has been read.
type post func(path string, body []byte, headers ...string) (status int, header http.Header)

func start(t *testing.T) (*componenttest.Run, post) {
	run := componenttest.New(t, Listen, "Address", "127.0.0.1", "Port", "0")
	_, rest, _ := strings.Cut(strings.Join(run.Start().Logs(), "\n"), "address=")
	transport := &http.Transport{Protocols: new(http.Protocols), DisableKeepAlives: true}
	transport.Protocols.SetUnencryptedHTTP2(true)
	return run, func(path string, body []byte, headers ...string) (int, http.Header) {
		request := must(http.NewRequest(http.MethodPost, "http://"+strings.Fields(rest)[0]+path, bytes.NewReader(body)))
		for i := 0; i < len(headers); i += 2 {
			request.Header.Set(headers[i], headers[i+1])
		}
		response, err := transport.RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		must(io.Copy(io.Discard, response.Body))
		for name, values := range response.Trailer {
			response.Header[name] = values
		}
		return response.StatusCode, response.Header
	}
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := must(gzip.NewWriterLevel(&out, gzip.BestSpeed))
	must(w.Write(data))
	w.Close()
	return out.Bytes()
}

func framed(flag byte, data []byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{flag}, uint32(len(data))), data...)
}

var clientPort = regexp.MustCompile(`("client.socket.port","value":\{"intValue":)\d+`)

// The files NAME.nifi.json are what NiFi 2.11 made of NAME.json.
func TestEveryEncodingGivesWhatNiFiWrites(t *testing.T) {
	run, send := start(t)
	for _, s := range signals {
		name := "testdata/" + strings.ToLower(s.name)
		text, want := must(os.ReadFile(name+".json")), clientPort.ReplaceAllString(string(must(os.ReadFile(name+".nifi.json"))), "$1")
		message := s.empty()
		if err := unmarshalJSON(text, message.ProtoReflect()); err != nil {
			t.Fatal(err)
		}
		wire := must(proto.Marshal(message))
		for _, c := range []struct {
			path    string
			body    []byte
			headers []string
		}{
			{s.path, text, []string{"Content-Type", typeJSON + "; charset=utf-8"}},
			{s.path, gzipped(append([]byte("\uFEFF"), text...)), []string{"Content-Type", typeJSON, "Content-Encoding", "gzip"}},
			{s.path, wire, []string{"Content-Type", typeProtobuf}},
			{s.method, framed(0, wire), []string{"Content-Type", typeGRPC + "+proto", "Grpc-Encoding", "gzip"}},
			{s.method, framed(1, gzipped(wire)), []string{"Content-Type", typeGRPC, "Grpc-Encoding", "gzip"}},
		} {
			if status, header := send(c.path, c.body, c.headers...); status != 200 || c.path == s.method && header.Get("Grpc-Status") != "0" {
				t.Fatalf("%s %q: got %d %v", c.path, c.headers, status, header)
			}
			run.Drain()
			if got := clientPort.ReplaceAllString(string(run.Next("success").Attr(attrType, s.name).Bytes), "$1"); got != want {
				t.Errorf("%s %q:\n got %s\nwant %s", c.path, c.headers, got, want)
			}
		}
	}
}

func nest(number protowire.Number, inner []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), inner)
}

func TestBadCallsMakeNoFlowFile(t *testing.T) {
	run, send := start(t)
	one := nest(1, nil)
	var deep []byte
	for range maxDepth {
		deep = nest(5, nest(1, deep))
	}
	for name, c := range map[string]struct {
		body []byte
		code string
	}{
		"no frame":     {nil, "3"},
		"cut short":    {framed(0, append(one, one...))[:frameHead+len(one)], "3"},
		"two frames":   {append(framed(0, one), framed(0, one)...), "3"},
		"not gzip":     {framed(1, one), "3"},
		"not protobuf": {framed(0, []byte{10, 9}), "3"},
		"too deep":     {framed(0, nest(1, nest(2, nest(2, nest(5, deep))))), "3"},
		"too long":     {[]byte{0, 255, 255, 255, 255}, "8"},
		"too many":     {framed(1, gzipped(bytes.Repeat(one, maxMessages))), "8"},
		"expanding":    {framed(1, bytes.Repeat(gzipped(make([]byte, 1<<20)), maxRequest>>20+1)), "8"},
	} {
		if _, header := send(signals[0].method, c.body, "Content-Type", typeGRPC, "Grpc-Encoding", "gzip"); header.Get("Grpc-Status") != c.code || header.Get("Grpc-Message") == "" {
			t.Errorf("%s: got %v, want status %s", name, header, c.code)
		}
	}
	run.Drain()
	run.None("success")
}

func convert(data []byte, isJSON bool) ([]byte, error) {
	resources, err := signals[0].decode(data, isJSON, netip.AddrPort{})
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = writeJSON(&out, signals[0].field, resources, 0, resources.Len())
	return out.Bytes(), err
}

func TestTheJSONIsOTLPAgain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		record := &logs.LogRecord{
			TimeUnixNano: rapid.Uint64().Draw(t, "time"), TraceId: rapid.SliceOfN(rapid.Byte(), 16, 16).Draw(t, "id"),
			Body: &common.AnyValue{Value: &common.AnyValue_DoubleValue{DoubleValue: rapid.Float64().Draw(t, "body")}},
			Attributes: []*common.KeyValue{
				{Key: rapid.String().Draw(t, "key"), Value: &common.AnyValue{Value: &common.AnyValue_StringValue{StringValue: rapid.String().Draw(t, "text")}}},
			},
		}
		text := must(convert(nest(1, nest(2, nest(2, must(proto.Marshal(record))))), false))
		var back logs.LogsData
		if err := unmarshalJSON(text, back.ProtoReflect()); err != nil || !proto.Equal(record, back.ResourceLogs[0].ScopeLogs[0].LogRecords[0]) {
			t.Fatalf("got %s, %v", text, err)
		}
	})
}

func FuzzConvert(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/logs.json")), true)
	f.Add(nest(1, nest(2, nest(2, nest(5, nest(1, []byte("a")))))), false)
	f.Fuzz(func(t *testing.T, data []byte, isJSON bool) {
		if count := countMessages(data, signals[0].empty().ProtoReflect().Descriptor(), maxDepth); count > 1+len(data)/2 {
			t.Errorf("%d messages in %d bytes", count, len(data))
		}
		if text, err := convert(data, isJSON); err == nil && !json.Valid(text) {
			t.Errorf("wrote %s", text)
		}
	})
}

func BenchmarkConvert(b *testing.B) {
	var sample logs.LogsData
	if err := unmarshalJSON(must(os.ReadFile("testdata/logs.json")), sample.ProtoReflect()); err != nil {
		b.Fatal(err)
	}
	data := bytes.Repeat(must(proto.Marshal(&sample)), 500)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		must(convert(data, false))
	}
}
