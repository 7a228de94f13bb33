package lookup

import (
	"net/url"
	"strings"
	"testing"

	"runnel.example/runnel/expression"
)

// fill only builds the URL; nothing is sent.
func fill(t testing.TB, template, value string) (*url.URL, error) {
	query := func(string) (expression.Parameter, bool) {
		return expression.Parameter{Value: "?q=${v:urlEncode()}"}, true
	}
	compiled, err := expression.Compile(template, expression.Options{Parameters: query})
	if err != nil {
		t.Fatal(err)
	}
	target, err := fillURL(compiled, expression.Map{"v": value, "base": "https://api.example/v1"})
	if err != nil {
		return nil, err
	}
	return target.URL, nil
}

func TestDataCannotReshapeTheURL(t *testing.T) {
	for _, c := range []struct{ template, value, want string }{
		{"${base}/a/${v}?q=${v}", "x/y&z=1 +%2F", "https://api.example/v1/a/x%2Fy%26z%3D1%20%2B%252F?q=x%2Fy%26z%3D1%20%2B%252F"},
		{"${base}?q=${v:urlEncode()}", "a b/ü", "https://api.example/v1?q=a+b%2F%C3%BC"},
		{"${base}/${base:urlEncode():length()}/${v}", "a/b", "https://api.example/v1/30/a%2Fb"},
		{"${base}#{query}", "a b/ü", "https://api.example/v1?q=a+b%2F%C3%BC"},
		{"${base}/urlEncode/${v}", "a%2Fb", "https://api.example/v1/urlEncode/a%252Fb"},
		{"${v}", "http://api.example/a?b=c", "http://api.example/a?b=c"},
		{"https://${v}.example/", "eu", "https://eu.example/"},
		{"${base}/a?q=${v}", "..", "https://api.example/v1/a?q=.."},
		{"${base}/../${v}", "a.b", "https://api.example/a.b"},
		{"https://${v}.example/", "other.example/", "no host can hold"},
		{"${base}/a/${v}", "..", "would lead elsewhere"},
		{"${base}/a/${v}${v}/b", ".", "would lead elsewhere"},
		{"${base}/../a/${v}", "..", "would lead elsewhere"},
		{"${base}/a/${v:urlEncode()}", "..", "would lead elsewhere"},
		{"${absent}/a", "", "must start with http"},
	} {
		if got, err := fill(t, c.template, c.value); err == nil && got.String() != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q: got %v, %v; want %s", c.template, c.value, got, err, c.want)
		}
	}
}

func FuzzFillURL(f *testing.F) {
	f.Add("a/../b?c=%2F#\x00 +")
	f.Fuzz(func(t *testing.T, value string) {
		got, err := fill(t, "${base}/a/${v}/b?q=${v}", value)
		if err != nil && value != "." && value != ".." || err == nil && (got.Path != "/v1/a/"+value+"/b" || got.Query().Get("q") != value) {
			t.Errorf("%q gives %v, %v", value, got, err)
		}
	})
}
