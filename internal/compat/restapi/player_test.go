package restapi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
)

const patience = 3 * time.Minute

// player replays the script on one server.
type player struct {
	*testing.T
	url       string
	header    http.Header
	saved     map[string]any
	revisions map[string]any
	replies   []reply
}

type reply struct {
	status      int
	media, text string
	json        any
}

// newPlayer takes a text that is unique to this run, for the names that a server has only one of.
func newPlayer(t *testing.T, url, run string) *player {
	return &player{T: t, url: url, saved: map[string]any{"run": run, "nobody": "00000000-0000-0000-0000-000000000000"}, revisions: map[string]any{}}
}

func (p *player) play(c *call) reply {
	r := p.send(c)
	for deadline := time.Now().Add(patience); !p.awaited(c, r); r = p.send(c) {
		if time.Now().After(deadline) || r.status >= http.StatusBadRequest {
			p.Fatalf("%s: %s at %s never had %v: %d %.3000s", c.place, c, p.url, c.options["until"], r.status, r.text)
		}
		time.Sleep(50 * time.Millisecond)
	}
	for _, as := range c.options["as"] {
		value := at(r.json, append(as, "id")[1])
		if value == nil {
			p.Fatalf("%s: %s at %s gave nothing to save as %s: %d %.3000s", c.place, c, p.url, as[0], r.status, r.text)
		}
		p.saved[as[0]] = value
	}
	p.noteRevisions(r.json)
	p.replies = append(p.replies, r)
	return r
}

func (p *player) awaited(c *call, r reply) bool {
	return !slices.ContainsFunc(c.options["until"], func(until []string) bool { return !p.holds(r.json, until) })
}

// holds tells whether a value has, at the path that is the first word, the text of the others, or with no others anything.
func (p *player) holds(value any, words []string) bool {
	if len(words) == 1 {
		return at(value, words[0]) != nil
	}
	return fmt.Sprint(at(value, words[0])) == p.expand(strings.Join(words[1:], " "))
}

func (p *player) send(c *call) reply {
	body, media := p.encode(c)
	request, err := http.NewRequestWithContext(p.Context(), c.method, p.url+"/nifi-api"+p.expand(c.path), bytes.NewReader(body))
	must(p.T, err)
	maps.Copy(request.Header, p.header)
	request.Header.Set("Content-Type", media)
	for _, header := range c.options["header"] {
		request.Header.Set(header[0], header[1])
	}
	response, err := http.DefaultClient.Do(request)
	must(p.T, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(p.T, err)
	r := reply{status: response.StatusCode, text: string(text)}
	if r.media, _, _ = strings.Cut(response.Header.Get("Content-Type"), ";"); r.media == "application/json" && len(text) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if decoder.Decode(&r.json) != nil {
			r.media = "mislabelled"
		}
	}
	for _, only := range c.options["only"] {
		dot := strings.LastIndex(only[0], ".")
		parent, _ := at(r.json, only[0][:dot+1]).(map[string]any)
		if list, ok := at(r.json, only[0]).([]any); ok {
			parent[only[0][dot+1:]] = slices.DeleteFunc(list, func(item any) bool { return !p.holds(item, only[1:]) })
		}
	}
	return r
}

var (
	variable = regexp.MustCompile(`\$[a-zA-Z]\w*(\.v\b)?`)
	revision = regexp.MustCompile(`@(\w+)`)
)

func (p *player) encode(c *call) (body []byte, media string) {
	if c.has("raw") {
		return []byte(c.body), c.options["raw"][0][0]
	}
	if c.body == "" {
		return nil, "application/json"
	}
	var value any
	if err := yaml.Unmarshal([]byte(revision.ReplaceAllString(c.body, "revision: {version: $$$1.v}")), &value); err != nil {
		p.Fatalf("%s: %v", c.place, err)
	}
	if value = p.fill(value); !c.has("form") {
		return p.marshal(value), "application/json"
	}
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	for name, field := range value.(map[string]any) {
		if name != "file" {
			must(p.T, form.WriteField(name, fmt.Sprint(field)))
			continue
		}
		file, err := form.CreateFormFile(name, "flow.json")
		must(p.T, err)
		_, err = file.Write(p.marshal(field))
		must(p.T, err)
	}
	must(p.T, form.Close())
	return buffer.Bytes(), form.FormDataContentType()
}

func (p *player) marshal(value any) []byte {
	data, err := json.Marshal(value)
	must(p.T, err)
	return data
}

// fill puts saved values into a body. One that stands alone keeps its type.
func (p *player) fill(value any) any {
	switch value := value.(type) {
	case string:
		if value != "" && variable.FindString(value) == value {
			return p.lookUp(value)
		}
		return p.expand(value)
	case []any:
		for i, item := range value {
			value[i] = p.fill(item)
		}
	case map[string]any:
		filled := map[string]any{}
		for key, item := range value {
			filled[p.expand(key)] = p.fill(item)
		}
		return filled
	}
	return value
}

func (p *player) expand(text string) string {
	return variable.ReplaceAllStringFunc(text, func(name string) string { return fmt.Sprint(p.lookUp(name)) })
}

func (p *player) lookUp(reference string) any {
	name, ofRevision := strings.CutSuffix(reference[1:], ".v")
	value := p.saved[name]
	if ofRevision {
		value = p.revisions[fmt.Sprint(value)]
	}
	if value == nil {
		p.Fatalf("%s is not known", reference)
	}
	return value
}

func (p *player) noteRevisions(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			p.noteRevisions(item)
		}
	case map[string]any:
		if id, version := at(value, "id"), at(value, "revision.version"); id != nil && version != nil {
			p.revisions[fmt.Sprint(id)] = version
		}
		for _, item := range value {
			p.noteRevisions(item)
		}
	}
}

// at follows a path such as flow.processors.0.id, and gives nil where that leads nowhere.
func at(value any, path string) any {
	for _, step := range strings.FieldsFunc(path, func(r rune) bool { return r == '.' }) {
		list, _ := value.([]any)
		if index, err := strconv.Atoi(step); err == nil && index < len(list) {
			value = list[index]
		} else {
			object, _ := value.(map[string]any)
			value = object[step]
		}
	}
	return value
}
