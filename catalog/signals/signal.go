package signals

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
)

const (
	defaultCounter = "default"
	// consumedCounter is negative. It takes from the total what a Wait without a counter has used.
	consumedCounter = "consumed"
)

var errNoSignal = errors.New("the value that the cache has for the Release Signal Identifier is not a signal")

// view is what a FlowFile is told of a signal.
type view struct {
	Counts     map[string]int64  `json:"counts"`
	Attributes map[string]string `json:"attributes"`
}

// signal is a cache's value for an identifier, in the JSON that NiFi's Wait and Notify share.
type signal struct {
	view
	// Releasable is how many FlowFiles may pass on counts that are already used.
	Releasable int64 `json:"releasableCount"`
	receipts   []receipt
}

// terms are what a FlowFile waits for.
type terms struct {
	counter            string // or "" for all
	target, releasable int
}

// parseSignal takes nil for a signal that nobody has given.
func parseSignal(value []byte) (*signal, error) {
	s := new(signal)
	if value != nil {
		// Any other JSON is somebody's data, and must not be written over.
		decoder := json.NewDecoder(bytes.NewReader(value))
		if decoder.DisallowUnknownFields(); decoder.Decode(s) != nil || s.Counts == nil || decoder.More() {
			return nil, errNoSignal
		}
	}
	if text, ok := s.Attributes[receiptsAttribute]; ok {
		if err := json.Unmarshal([]byte(text), &s.receipts); err != nil {
			return nil, fmt.Errorf("%w: its receipts are malformed", errNoSignal)
		}
		delete(s.Attributes, receiptsAttribute)
	}
	if s.Counts == nil {
		s.Counts = map[string]int64{}
	}
	if s.Attributes == nil {
		s.Attributes = map[string]string{}
	}
	return s, nil
}

// encode returns nil if there is nothing to remember.
func (s *signal) encode() []byte {
	if len(s.receipts) > 0 {
		s.Attributes[receiptsAttribute] = string(marshal(s.receipts))
		defer delete(s.Attributes, receiptsAttribute)
	} else if !s.given() {
		return nil
	}
	return marshal(s)
}

func marshal(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // text and whole numbers always encode
	return bytes.TrimSuffix(text.Bytes(), []byte("\n"))
}

func (v view) given() bool { return len(v.Counts) > 0 }

// count is that of one counter, or with "" of all.
func (v view) count(counter string) (total int64) {
	if counter != "" {
		return v.Counts[counter]
	}
	for _, count := range v.Counts {
		total += count
	}
	return total
}

// look returns a view that later releases leave as it is. They never edit the attributes.
func (s *signal) look() view { return view{Counts: maps.Clone(s.Counts), Attributes: s.Attributes} }

// add changes a counter. A delta of 0 clears it.
func (s *signal) add(counter string, delta int) {
	if s.Counts[counter] += int64(delta); delta == 0 {
		s.Counts[counter] = 0
	}
}

// spends reports whether a FlowFile that passes on these terms changes the signal.
func (t terms) spends() bool { return t.target > 0 && t.releasable > 0 }

// admits is how many FlowFiles could pass now, up to MaxInt32.
func (s *signal) admits(t terms) int {
	count := s.count(t.counter)
	switch {
	case t.spends():
		rounds := min(max(count, 0)/int64(t.target), math.MaxInt32)
		return int(min(rounds*int64(t.releasable)+min(max(s.Releasable, 0), math.MaxInt32), math.MaxInt32))
	case t.releasable > 0, s.given() && count >= int64(t.target): // a batch of none has nothing to wait for
		return math.MaxInt32
	}
	return 0
}

// pass lets one FlowFile through if the signal admits any, and removes a signal that is then used up.
func (s *signal) pass(t terms) bool {
	if admitted := s.admits(t) > 0; !admitted || !t.spends() {
		return admitted
	}
	if s.Releasable <= 0 {
		rounds := min(s.count(t.counter)/int64(t.target), math.MaxInt32)
		s.Releasable = rounds * int64(t.releasable)
		if used := rounds * int64(t.target); t.counter == "" {
			s.Counts[consumedCounter] -= used
		} else {
			s.Counts[t.counter] -= used
		}
	}
	if s.Releasable--; s.Releasable == 0 && s.count("") == 0 {
		s.view = view{Counts: map[string]int64{}, Attributes: map[string]string{}}
	}
	return true
}
