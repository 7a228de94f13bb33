package logs

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/internal/cef"
	"runnel.example/runnel/catalog/internal/infer"
	"runnel.example/runnel/record"
)

var errTooManyKeys = fmt.Errorf("the extensions have more than %d different keys", record.MaxFields)

// eventParser reads events, and gives their extensions their names and kinds.
type eventParser struct {
	factory    *cefFactory
	event      cef.Event
	extensions []extension
	keys       map[string]*extensionKey
	// seen and fields are room for inferring.
	seen   []*extensionKey
	fields []record.Field
	// inputs and events count those that the parser has begun.
	inputs, events int64
}

type extension struct {
	key   *extensionKey
	value record.Value
}

// An extensionKey is what is known about a key.
type extensionKey struct {
	name string
	form cef.Form
	// reserved says that another field has the name.
	reserved bool
	// input and event are the last to have had the key, and repeats is how often that event had it again.
	input, event int64
	repeats      int
	keyInInput
}

// keyInInput is what holds for one input only.
type keyInInput struct {
	// kind and custom are what has been inferred.
	kind   record.Kind
	custom infer.Node
	// place is that in the schema, or -1, once placed is set.
	place  int
	placed bool
}

// A parser with more keys than this is not kept.
const maxPooledKeys = 1000

func newEventParser(f *cefFactory) *eventParser {
	p, ok := f.parsers.Get().(*eventParser)
	if !ok {
		p = &eventParser{factory: f, keys: map[string]*extensionKey{}}
	}
	p.inputs++
	return p
}

func (p *eventParser) release() {
	// Neither may keep a chunk of input alive.
	p.event.Header = [len(p.event.Header)]string{}
	clear(p.event.Extensions[:cap(p.event.Extensions)])
	clear(p.extensions[:cap(p.extensions)])
	if p.extensions = p.extensions[:0]; len(p.keys) <= maxPooledKeys {
		p.factory.parsers.Put(p)
	}
}

func (p *eventParser) parse(line string) error {
	if err := p.event.Parse(line); err != nil {
		return fmt.Errorf("the line is no CEF event: %w", err)
	}
	before := p.extensions
	p.extensions, p.events = p.extensions[:0], p.events+1
	for i, x := range p.event.Extensions {
		var key *extensionKey
		if i < len(before) && before[i].key.name == x.Key { // events mostly have the keys of the one before
			key = before[i].key
		} else {
			key = p.key(x.Key)
		}
		for first := key; key.reserved || key.event == p.events; {
			if first.event != p.events {
				first.event, first.repeats = p.events, 0
			}
			first.repeats++
			key = p.key(x.Key + "_" + strconv.Itoa(first.repeats))
		}
		if len(p.keys) > record.MaxFields {
			return errTooManyKeys
		}
		if key.event, key.repeats = p.events, 0; key.input != p.inputs {
			key.input, key.keyInInput = p.inputs, keyInInput{}
		}
		v, err := key.form.Value(x.Value, p.factory.locale.Get())
		switch {
		case err == nil:
		case !errors.Is(err, cef.ErrEmpty):
			return record.InField(key.name, err)
		case !p.factory.acceptEmpty.Get():
			return record.InField(key.name, fmt.Errorf("%w; set Accept Empty Extensions to read it as null", err))
		}
		p.extensions = append(p.extensions, extension{key, v})
	}
	return nil
}

func (p *eventParser) key(name string) *extensionKey {
	key := p.keys[name]
	if key == nil {
		key = &extensionKey{name: strings.Clone(name), form: cef.FormOf(name)}
		key.reserved = slices.Contains(cef.HeaderNames[:], name) || name == p.factory.raw.Get() || name == p.factory.invalid.Get()
		p.keys[key.name] = key
	}
	return key
}
