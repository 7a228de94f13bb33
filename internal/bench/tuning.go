package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// A tuning is a peer's settings, written as "heap=4g,tasks=2".
type tuning map[string]string

// A knob is one setting, and the values that -tune tries. The first is the default.
type knob struct {
	name   string
	values []string
}

// Those that need a new JVM come last, so that -tune boots as seldom as it can.
var nifiKnobs = []knob{
	{"run", []string{"25", "0", "100", "500"}}, // run duration, in milliseconds
	{"tasks", []string{"1", "2", "4"}},         // concurrent tasks of each processor
	{"threads", []string{"10", "2", "4"}},      // the timer-driven pool
	{"gc", []string{"Parallel", "G1"}},
	{"heap", []string{"4g", "8g"}},
	{"bored", []string{"10ms", "1ms"}}, // how long an idle processor waits to look for work again
	{"archive", []string{"true"}},      // NiFi's default, which only a row that would fill the disk changes
}

var bentoKnobs = []knob{
	{"batch", []string{"256", "16", "32", "64", "1024"}},
	{"threads", []string{"2", "1", "4"}},
	{"gogc", []string{"800", "200", "3200"}},
	{"period", []string{"1ms", "5ms"}}, // how long a batch of requests stays open
}

// newTuning applies each layer of settings in turn over the defaults.
func newTuning(knobs []knob, layers ...string) (tuning, error) {
	t := tuning{}
	for _, k := range knobs {
		t[k.name] = k.values[0]
	}
	for setting := range strings.FieldsFuncSeq(strings.Join(layers, ","), func(r rune) bool { return r == ',' }) {
		name, value, _ := strings.Cut(setting, "=")
		if t[name] == "" || value == "" {
			return nil, fmt.Errorf("%q is not a setting like those in %v", setting, t)
		}
		t[name] = value
	}
	return t, nil
}

func (t tuning) String() string {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(t)) {
		settings = append(settings, name+"="+t[name])
	}
	return strings.Join(settings, ",")
}

// knobs returns what can be set on a side, and its settings for a line.
func (o *options) knobs(l line, side string) ([]knob, tuning, error) {
	switch {
	case isNiFi(side):
		t, err := newTuning(nifiKnobs, l.nifi, o.nifi)
		return nifiKnobs, t, err
	case side == sideBento:
		t, err := newTuning(bentoKnobs, l.bento, o.bento)
		return bentoKnobs, t, err
	}
	return nil, nil, nil
}

// tune turns one knob at a time, with one run for each value, and keeps what does best.
func tune(ctx context.Context, s *stage, out io.Writer) error {
	knobs, best, err := s.options.knobs(s.line, s.side)
	if err != nil || knobs == nil || s.line.cold { // a restart does not depend on these settings
		return err
	}
	try := func(t tuning) (float64, error) {
		got, err := s.run(ctx, t)
		if err == nil {
			fmt.Fprintf(out, "%s, %s, %v: %s %s\n", s.line.name, s.side, t, number(got.Value), s.line.unit)
		}
		return got.Value, err
	}
	record, err := try(best)
	if err != nil {
		return err
	}
	for _, k := range knobs {
		start := best[k.name]
		for _, value := range k.values {
			if value == start {
				continue
			}
			candidate := maps.Clone(best)
			candidate[k.name] = value
			got, err := try(candidate)
			if err != nil {
				return err
			}
			if got < record == s.line.isTime {
				best, record = candidate, got
			}
		}
	}
	fmt.Fprintf(out, "best for %s, %s: %v (%s %s)\n", s.line.name, s.side, best, number(record), s.line.unit)
	return nil
}
