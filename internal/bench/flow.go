package main

import (
	"bytes"
	"embed"
	"fmt"
	"math/rand/v2"
	"text/template"
)

//go:embed flows/*.yaml
var flowFiles embed.FS

var templates = template.Must(template.New("").Option("missingkey=error").ParseFS(flowFiles, "flows/*.yaml"))

// A flow is a template's name and the values that fill it.
type flow struct {
	shape
	Template string

	Port       int    // where it listens
	Callback   string // the harness's URL
	In, Out    string
	Bin        int
	Defragment bool
	Infer      bool   // the schema of records
	Grok       bool   // the logs are text, not JSON
	Services   string // as JSON
	// Prepare and Timed are processors of the sweep, as JSON.
	Prepare, Timed string
	// Given is properties by the name of their component. Converting a flow leaves out the sensitive ones.
	Given     map[string]properties
	Copies    int
	MarkEvery int
	Hundreds  int // of processors
	Grid      grid
	Resume    bool // a backlog's consumer is enabled and its source is not
	Database  database
	Tuning    tuning // Bento's only
}

func (f flow) render() ([]byte, error) {
	var text bytes.Buffer
	err := templates.ExecuteTemplate(&text, f.Template, f)
	return text.Bytes(), err
}

// A shape is what the seed decides about flows and their input.
type shape struct {
	seed   uint64
	Size   int // of a message, in bytes
	Factor int
	Word   string
	Field  struct{ ID, Amount, User, Level, Account, Email, Tags, Note string }
}

func newShape(seed uint64) shape {
	s := shape{seed: seed}
	r := s.random()
	s.Size, s.Factor, s.Word = s.vary(1024), 2+r.IntN(98), word(r, 4, 9)
	f := &s.Field
	for i, name := range []*string{&f.ID, &f.Amount, &f.User, &f.Level, &f.Account, &f.Email, &f.Tags, &f.Note} {
		*name = fmt.Sprint(word(r, 3, 9), i) // the digit keeps it apart from the others, and from keywords
	}
	return s
}

func (s shape) random() *rand.Rand { return rand.New(rand.NewPCG(s.seed, 0)) }

// vary returns the nominal size for the default seed, and one within a quarter of it for any other.
func (s shape) vary(nominal int) int {
	if s.seed == defaultSeed {
		return nominal
	}
	return int(float64(nominal) * (0.75 + s.random().Float64()/2))
}

// Body returns the content of a message.
func (s shape) Body() string { return word(s.random(), s.Size, s.Size) }

// Result is the attribute that the hops must arrive at.
func (s shape) Result() string { return fmt.Sprintf("%s-%d-%d", s.Word, s.Size, s.Size*s.Factor+1) }

func word(r *rand.Rand, shortest, longest int) string {
	letters := make([]byte, shortest+r.IntN(longest-shortest+1))
	for i := range letters {
		letters[i] = byte('a' + r.IntN(26))
	}
	return string(letters)
}
