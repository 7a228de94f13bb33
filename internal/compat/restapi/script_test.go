package restapi

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// call is one line of the script.
type call struct {
	place              string
	status             int
	method, path, body string
	options            map[string][][]string
}

func (c *call) String() string { return c.method + " " + c.path }

func (c *call) has(option string) bool { return c.options[option] != nil }

func readScript(t *testing.T, withSlow bool) (script []*call) {
	files, err := filepath.Glob("testdata/*.calls")
	must(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		lines := strings.Split(string(text), "\n")
		for i, line := range lines {
			if line == "" || line[0] == '#' || line[0] == ' ' {
				continue
			}
			for next := i + 1; next < len(lines) && strings.HasPrefix(lines[next], " "); next++ {
				line += " " + strings.TrimSpace(lines[next])
			}
			script = append(script, parseCall(t, fmt.Sprintf("%s:%d", filepath.Base(file), i+1), line))
		}
	}
	if script == nil {
		t.Fatal("the script is empty")
	}
	return slices.DeleteFunc(script, func(c *call) bool { return c.has("slow") && !withSlow })
}

func parseCall(t *testing.T, place, line string) *call {
	parts := strings.Split(line, " | ")
	words := append(strings.SplitN(parts[0], " ", 4), "")
	status, err := strconv.Atoi(words[0])
	if err != nil || len(words) < 4 {
		t.Fatalf("%s: want a status, a method and a path", place)
	}
	c := &call{place: place, status: status, method: words[1], path: words[2], body: words[3], options: map[string][][]string{}}
	for _, part := range parts[1:] {
		words := strings.Fields(part)
		if !slices.Contains([]string{"as", "until", "only", "omit", "slow", "shape", "text", "raw", "form", "header"}, words[0]) {
			t.Fatalf("%s: unknown option %q", place, words[0])
		}
		c.options[words[0]] = append(c.options[words[0]], words[1:])
	}
	return c
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
