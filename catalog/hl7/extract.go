package hl7

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"sync"

	"runnel.example/runnel/catalog/hl7/internal/message"
	"runnel.example/runnel/catalog/hl7/internal/model"
	"runnel.example/runnel/component"
)

// ExtractAttributes makes an attribute of each field of a message.
var ExtractAttributes = component.Transform("org.apache.nifi.processors.hl7.ExtractHL7Attributes",
	"Makes an attribute of each field of an HL7 message.", declareExtract).In(bundle)

const autodetect = "autodetect"

const extractDetails = `| Attribute | Holds |
| --- | --- |
| PID.7 | A field. Empty ones make no attribute. |
| PID.5_1, PID.5_2 | The repetitions of a field that may repeat, or that the version does not define |
| OBX_2.3 | A field of a segment whose group may repeat, here the second observation of an ORU message |
| NK1-1.2_1, NK1-2.2_1 | Fields of segments that would otherwise share their attributes. NK1.2_1 is then the last one's. |
| PID.5_1.XPN.2 | With Parse Segment Fields: a component, after the field's type. Times and fields of varying type, such as OBX.5, stay whole. |
| PID.PatientName_1.GivenName | The same with Use Segment Names |

The escape sequences for delimiters are replaced, and others stay. Names, types and groups are those of HL7 2.1 to 2.6, as HAPI 2.6.0 has them. In a later version no field is defined, unless HL7 Input Version names one to read it as.

Validation checks the form of numbers, dates, times and phone numbers, and the length of codes and formatted text. It does not check that required segments or fields are there.

` + messageNotes

func declareExtract(s *component.Spec) component.TransformFunc {
	s.Tags("hl7", "healthcare", "extract", "attributes")
	s.FreeOfEffects()
	s.Details(extractDetails)
	read := declareReader(s)
	names := component.Prop(s, "Use Segment Names", component.Bool, "Whether fields and components go by their names instead of their numbers.").
		Default("false").Formerly("use-segment-names")
	components := component.Prop(s, "Parse Segment Fields", component.Bool, "Whether each component of a field gets an attribute of its own.").
		Default("false").Formerly("parse-segment-fields")
	unchecked := component.Prop(s, "Skip Validation", component.Bool, "Whether to accept values that do not fit their types.").
		Default("true").Formerly("skip-validation")
	version := component.Prop(s, "HL7 Input Version", component.OneOf(autodetect, "2.2", "2.3", "2.3.1", "2.4", "2.5", "2.5.1", "2.6"),
		"The version whose definitions apply, or that MSH.12 names it.").Default(autodetect).Formerly("hl7-input-version")
	success := s.Relationship("success", "The messages with their new attributes.")
	s.Failure("failure", "FlowFiles that are not an HL7 message, or not a valid one, unchanged.")

	extractions := sync.Pool{New: func() any {
		return &extraction{byName: names.Get(), components: components.Get(), total: map[segmentKey]int{}, seen: map[segmentKey]int{}}
	}}
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		m, err := read(f)
		if err != nil {
			return nil, err
		}
		definitions := model.Of(cmp.Or(strings.TrimPrefix(version.Get(), autodetect), m.Version))
		if !unchecked.Get() {
			if err := validate(m, definitions); err != nil {
				return nil, err
			}
		}
		e := extractions.Get().(*extraction)
		defer extractions.Put(e)
		e.run(m, definitions, f)
		return success, nil
	}
}

// segmentKey is how a segment's attributes start. The number is 0 outside a group that repeats.
type segmentKey struct {
	name   string
	number int
}

// extraction names the values of one message at a time.
type extraction struct {
	byName, components bool

	message     *message.Message
	definitions *model.Version
	to          component.FlowFile

	cursor      model.Cursor
	keys        []segmentKey
	total, seen map[segmentKey]int
	name        []byte
}

func (e *extraction) run(m *message.Message, definitions *model.Version, to component.FlowFile) {
	e.message, e.definitions, e.to, e.keys = m, definitions, to, e.keys[:0]
	clear(e.total)
	clear(e.seen)
	e.cursor.Reset(definitions.Structure(m.Structure, m.Named))
	for _, s := range m.Segments {
		key := segmentKey{s.Name, e.cursor.Next(s.Name)}
		e.keys = append(e.keys, key)
		e.total[key]++
	}
	for i, key := range e.keys {
		if e.name = append(e.name[:0], key.name...); key.number > 0 {
			e.addNumber('_', key.number)
		}
		e.seen[key]++
		if e.seen[key] == e.total[key] {
			e.segment(m.Segments[i])
		}
		if e.total[key] > 1 {
			e.addNumber('-', e.seen[key])
			e.segment(m.Segments[i])
		}
	}
}

func (e *extraction) addNumber(separator byte, n int) {
	e.name = strconv.AppendInt(append(e.name, separator), int64(n), 10)
}

func (e *extraction) addName(name string) { e.name = append(append(e.name, '.'), name...) }

func (e *extraction) cut(length int) { e.name = e.name[:length] }

// definition returns the nth field or component, from 1. One that is not defined may repeat.
func definition(all []model.Field, n int) model.Field {
	if n > len(all) {
		return model.Field{Repeats: true}
	}
	return all[n-1]
}

func (e *extraction) segment(s message.Segment) {
	m, fields := e.message, e.definitions.Segments[s.Name]
	m.Fields(s, func(n int, text string) {
		defer e.cut(len(e.name))
		field := definition(fields, n)
		if e.byName && field.Name != "" {
			e.addName(field.Name)
		} else {
			e.addNumber('.', n)
		}
		if s.HoldsDelimiters(n) {
			if field.Repeats {
				e.addNumber('_', 1)
			}
			e.to.Set(string(e.name), text)
			return
		}
		length, repetition := len(e.name), 0
		for value := range strings.SplitSeq(text, string(m.Repetition)) {
			if repetition++; field.Repeats || repetition > 1 {
				e.addNumber('_', repetition)
			}
			e.field(field.Type, value)
			e.cut(length)
		}
	})
}

func (e *extraction) field(dataType, value string) {
	components := e.definitions.Types[dataType]
	if !e.components || components == nil || dataType == "TS" {
		e.set(value)
		return
	}
	if dataType == "CM_MSG" {
		dataType = "CM"
	}
	length, n := len(e.name), 0
	for text := range strings.SplitSeq(value, string(e.message.Component)) {
		n++
		if name := definition(components, n).Name; e.byName && name != "" {
			e.addName(name)
		} else {
			e.addName(dataType)
			e.addNumber('.', n)
		}
		e.set(e.message.Promote(text))
		e.cut(length)
	}
}

func (e *extraction) set(value string) {
	if value = e.message.Trim(value); value != "" {
		e.to.Set(string(e.name), e.message.Unescape(value))
	}
}
