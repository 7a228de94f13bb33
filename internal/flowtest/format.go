package flowtest

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Limits on what one entry of a test can make. All of it is held in memory.
const (
	maxContent = 256 << 20
	maxCount   = 1_000_000
)

// spec is one test, with its file's defaults applied.
type spec struct {
	place
	Name string `key:"name"`

	Processor      string                 `key:"processor"`
	Flow           *yaml.Node             `key:"flow"`
	Group          string                 `key:"group"`
	Properties     map[string]setting     `key:"properties"`
	AnnotationData *string                `key:"annotationData"`
	Services       map[string]serviceSpec `key:"services"`
	Parameters     map[string]setting     `key:"parameters"`
	Stubs          map[string]stub        `key:"stubs"`
	Allow          []string               `key:"allow"`
	Responses      []response             `key:"responses"`

	step
	Then    []round  `key:"then"`
	Ordered *bool    `key:"ordered"`
	Invalid *string  `key:"invalid"`
	Varies  []string `key:"varies"`
	Differs string   `key:"differs"`
}

func (s *spec) finish(string) error {
	switch {
	case s.Name == "":
		return errors.New(`the test has no "name"`)
	case s.Flow == nil && s.Processor == "":
		return errors.New(`the test needs a "processor" or a "flow"`)
	case s.Processor != "" && s.Group != "":
		return errors.New(`give "processor" or "group", not both`)
	case s.Processor == "" && (s.Properties != nil || s.AnnotationData != nil):
		return errors.New(`"properties" and "annotationData" need a "processor"`)
	case s.Flow != nil && s.Services != nil:
		return errors.New(`"services" cannot be added to a "flow"`)
	}
	return nil
}

func (s *spec) rounds() []round { return append([]round{{s.place, s.step}}, s.Then...) }

type round struct {
	place
	step
}

// step is what happens in one round, and what must come of it.
type step struct {
	Files      map[string]file     `key:"files"`
	In         []input             `key:"in"`
	Send       []call              `key:"send"`
	Out        map[string][]output `key:"out"`
	Requests   []request           `key:"requests"`
	FilesAfter map[string]fileWant `key:"filesAfter"`
	Counters   map[string]int64    `key:"counters"`
	Queued     *int                `key:"queued"`
	Failed     *int                `key:"failed"`
}

// blank reports whether a round gives nothing and expects nothing.
func (s step) blank() bool { return reflect.ValueOf(s).IsZero() }

// setting is the value of a property or a parameter.
type setting struct {
	place
	Value     *string `key:"value,short"`
	Sensitive bool    `key:"sensitive"`
}

type serviceSpec struct {
	Type       string             `key:"type,short"`
	Properties map[string]setting `key:"properties"`
}

type stub struct {
	place
	body
	Route      string            `key:"route"`
	Attributes map[string]string `key:"attributes"`
}

// body is content in any of its spellings.
type body struct {
	Content *string `key:"content,short"`
	File    *string `key:"file"`
	Base64  *string `key:"base64"`
	Repeat  *int    `key:"repeat"`

	data  []byte
	given bool
}

func (b *body) finish(dir string) (err error) {
	switch {
	case b.Content != nil && b.File != nil, b.Base64 != nil && (b.Content != nil || b.File != nil):
		return errors.New(`give one of "content", "file" and "base64"`)
	case b.Content != nil:
		b.data = []byte(*b.Content)
	case b.File != nil:
		b.data, err = os.ReadFile(within(dir, *b.File))
	case b.Base64 != nil:
		b.data, err = base64.StdEncoding.DecodeString(strings.Join(strings.Fields(*b.Base64), ""))
	default:
		return nil
	}
	if b.given = true; b.Repeat != nil && len(b.data) > 0 {
		if *b.Repeat > maxContent/len(b.data) {
			return fmt.Errorf("the repeated content is larger than the limit of %d MB", maxContent>>20)
		}
		b.data = bytes.Repeat(b.data, *b.Repeat)
	}
	return err
}

func within(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// bodyWant is what is expected of some content. With nothing given, any will do.
type bodyWant struct {
	body
	Matches *pattern `key:"matches"`
}

// valueWant is what is expected of an attribute or a header. With nothing given, it must be absent.
type valueWant struct {
	place
	Value   *string  `key:"value,short"`
	Matches *pattern `key:"matches"`
}

type input struct {
	place
	body
	Attributes map[string]string `key:"attributes"`
	Count      *count            `key:"count"`
	To         string            `key:"to"`
}

type output struct {
	place
	bodyWant
	Attributes map[string]valueWant `key:"attributes"`
	Penalized  *bool                `key:"penalized"`
	Count      *count               `key:"count"`
}

type fileInfo struct {
	Mode     *mode   `key:"mode"`
	Modified *moment `key:"modified"`
}

type file struct {
	place
	body
	fileInfo
}

type fileWant struct {
	place
	bodyWant
	fileInfo
}

// response is what the HTTP stub answers.
type response struct {
	body
	Status  *status           `key:"status"`
	Headers map[string]string `key:"headers"`
	Delay   duration          `key:"delay"`
}

// request is what the HTTP stub must receive.
type request struct {
	place
	bodyWant
	Method  *valueWant           `key:"method"`
	Path    *valueWant           `key:"path"`
	Headers map[string]valueWant `key:"headers"`
}

// call is a request to a listener or, with Over, bare bytes that get no reply.
type call struct {
	place
	body
	Over    network           `key:"over"`
	Method  string            `key:"method"`
	Path    string            `key:"path"`
	Headers map[string]string `key:"headers"`
	Reply   reply             `key:"reply"`
}

type network string

func (n *network) UnmarshalText(text []byte) error {
	if *n = network(text); *n != "tcp" && *n != "udp" {
		return fmt.Errorf("%q is neither tcp nor udp", text)
	}
	return nil
}

type reply struct {
	bodyWant
	Status  *status              `key:"status"`
	Headers map[string]valueWant `key:"headers"`
}

// pattern must match the whole of a text.
type pattern struct {
	whole  *regexp.Regexp
	source string
}

func (p *pattern) UnmarshalText(text []byte) (err error) {
	p.source = string(text)
	if _, err = regexp.Compile(p.source); err == nil {
		p.whole, err = regexp.Compile(`\A(?s:` + p.source + `)\z`)
	}
	return err
}

type count int

func (c *count) UnmarshalText(text []byte) error { return between((*int)(c), text, 0, maxCount) }

func (c *count) orOne() int {
	if c == nil {
		return 1
	}
	return int(*c)
}

type status int

func (s *status) UnmarshalText(text []byte) error { return between((*int)(s), text, 200, 999) }

func (s *status) orOK() int {
	if s == nil {
		return http.StatusOK
	}
	return int(*s)
}

func between(n *int, text []byte, low, high int) (err error) {
	if *n, err = strconv.Atoi(string(text)); err != nil || *n < low || *n > high {
		return fmt.Errorf("%q is not a whole number from %d to %d", text, low, high)
	}
	return nil
}

type mode fs.FileMode

func (m *mode) UnmarshalText(text []byte) error {
	bits, err := strconv.ParseUint(string(text), 8, 9)
	if err != nil {
		return fmt.Errorf("%q is not permissions in octal, such as 644", text)
	}
	*m = mode(bits)
	return nil
}

type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil {
		return fmt.Errorf("%q is not a duration such as 500ms or 2h", text)
	}
	*d = duration(parsed)
	return nil
}

// moment is a time, written as one or as an age.
type moment struct{ at time.Time }

func (m *moment) UnmarshalText(text []byte) (err error) {
	if age, err := time.ParseDuration(string(text)); err == nil {
		m.at = time.Now().Add(-age)
		return nil
	}
	if m.at, err = time.Parse(time.RFC3339, string(text)); err != nil {
		return fmt.Errorf("%q is neither a time such as 2024-05-06T07:08:09Z nor an age such as 2h", text)
	}
	return nil
}
