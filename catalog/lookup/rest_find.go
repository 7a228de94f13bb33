package lookup

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

const maxAnswer = 64 << 20

// The coordinates that shape a request.
const methodKey, bodyKey, mediaTypeKey = "request.method", "request.body", "mime.type"

var restMethods = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete}

func (r *restFinder) Find(ctx context.Context, at service.Coordinates, attributes expression.Attributes) (none record.Value, err error) {
	if attributes == nil {
		attributes = expression.Map{}
	}
	request, err := r.newRequest(ctx, at, attributes)
	if err != nil {
		return none, err
	}
	reply, err := httpclient.Call(&r.client, request, r.tokens.Get(), maxAnswer)
	status, _ := errors.AsType[httpclient.StatusError](err)
	switch {
	case (status == http.StatusNotFound || status == http.StatusGone) && r.handling.Get() == lenient:
		return none, nil
	case err != nil:
		return none, err
	case reply.Cut:
		return none, fmt.Errorf("the answer of %.300s is larger than %d MB", httpclient.Endpoint(request.URL), maxAnswer>>20)
	case len(bytes.TrimSpace(reply.Body)) == 0:
		return none, nil
	}
	found, err := r.result(ctx, answer{attributes, reply.Body})
	if err != nil {
		return none, fmt.Errorf("in the answer of %.300s: %w", httpclient.Endpoint(request.URL), err)
	}
	return found, nil
}

func (r *restFinder) newRequest(ctx context.Context, at service.Coordinates, attributes expression.Attributes) (*http.Request, error) {
	target, err := fillURL(r.url.Compiled(), variables{at, attributes})
	if err != nil {
		return nil, err
	}
	method := cmp.Or(strings.ToUpper(strings.TrimSpace(at.Get(methodKey).String())), http.MethodGet)
	body, mediaType := at.Get(bodyKey).String(), at.Get(mediaTypeKey).String()
	switch blank := strings.TrimSpace(body) == ""; {
	case !slices.Contains(restMethods, method):
		return nil, fmt.Errorf("%s is %.20q, and must be get, post, put or delete", methodKey, method)
	case at.Get(bodyKey).Kind() >= record.KindRecord:
		return nil, fmt.Errorf("%s must be text; escapeJson() makes JSON of a record", bodyKey)
	case blank && (method == http.MethodPost || method == http.MethodPut):
		return nil, fmt.Errorf("%s needs the coordinate %s", method, bodyKey)
	case blank || method == http.MethodGet:
		body = ""
	case strings.TrimSpace(mediaType) == "":
		return nil, fmt.Errorf("%s needs the coordinate %s", bodyKey, mediaTypeKey)
	}
	request, err := http.NewRequestWithContext(ctx, method, "", strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	for _, header := range r.headers.All() {
		value, err := header.Value.Eval(attributes)
		if err = cmp.Or(err, httpclient.AddHeader(request.Header, header.Name, value)); err != nil {
			return nil, err
		}
	}
	if request.URL, request.Host = target.URL, request.Header.Get("Host"); body != "" {
		request.Header.Del("Content-Type")
		err = httpclient.AddHeader(request.Header, "Content-Type", mediaType)
	}
	return request, err
}

func (r *restFinder) result(ctx context.Context, in record.Input) (none record.Value, err error) {
	reader, err := r.reader.Get().NewReader(ctx, in, record.ReadOptions{})
	if err != nil {
		return none, err
	}
	defer reader.Close()
	batch, err := reader.Next()
	if record.AtEnd(err) {
		return none, nil
	} else if err != nil {
		return none, err
	}
	if !r.path.IsSet() {
		return record.Nested(&batch[0]).Clone(), nil
	}
	var paths recordpath.Evaluator
	fields, err := paths.Select(r.path.Get(), &batch[0])
	if err != nil || len(fields) == 0 || fields[0].Value.IsNull() {
		return none, err
	}
	found := fields[0].Value
	if found.Kind() != record.KindRecord {
		found, err = paths.RecordOf(fields[:1])
	}
	return found.Clone(), err
}

// variables puts coordinates ahead of attributes, of which every FlowFile has path, filename and uuid.
type variables struct {
	at         service.Coordinates
	attributes expression.Attributes
}

func (v variables) Lookup(name string) (string, bool) {
	if value := v.at.Get(name); !value.IsNull() {
		return keyText(value), true
	}
	return v.attributes.Lookup(name)
}

func (v variables) Names() iter.Seq[string] {
	names := slices.Collect(v.attributes.Names())
	for _, coordinate := range v.at {
		names = append(names, coordinate.Key)
	}
	slices.Sort(names)
	return slices.Values(slices.Compact(names))
}

// answer is a response's body as a reader's input.
type answer struct {
	expression.Attributes
	body []byte
}

func (a answer) Open() component.Content { return bytes.NewReader(a.body) }
func (a answer) Size() int64             { return int64(len(a.body)) }
