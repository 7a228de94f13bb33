package logs

import (
	"errors"
	"fmt"

	"runnel.example/runnel/catalog/internal/cef"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/expression/javatime"
	"runnel.example/runnel/record"
)

// cefFormats read the custom extensions that a schema makes dates or times.
var cefFormats = record.Formats{
	Date: javatime.MustCompile("MMM dd yyyy"), Time: javatime.MustCompile("HH:mm:ss"), Timestamp: javatime.MustCompile("MMM dd yyyy HH:mm:ss"),
}

// cefFormat makes a record of each event.
type cefFormat struct {
	*eventParser
	fit recordio.Fit
	// header has the places of the header's fields, or -1.
	header [len(cef.HeaderNames)]int
}

func newCEFFormat(factory *cefFactory, schema *record.Schema, opts record.ReadOptions) *cefFormat {
	opts.Uncoerced = false
	f := &cefFormat{eventParser: newEventParser(factory), fit: recordio.Fit{Formats: cefFormats, Options: opts}}
	for i, name := range cef.HeaderNames {
		f.header[i] = schema.Index(name)
	}
	return f
}

func (f *cefFormat) read(r *reader) (record.Record, error) {
	line, err := r.nextFilled()
	if err != nil {
		return record.Record{}, err
	}
	out := r.arena.Record(r.schema)
	if err = f.parse(line); err == nil {
		err = f.fill(&out, line)
	} else if name := f.factory.invalid.Get(); name != "" && !errors.Is(err, errTooManyKeys) {
		if r.schema.Index(name) >= 0 || f.fit.Options.KeepUnknown {
			out.Set(name, record.String(line))
			return out, nil
		}
		err = fmt.Errorf("%w, and the schema lacks the Invalid Field %q", err, name)
	}
	if err != nil {
		return out, r.malformed(r.number, err)
	}
	return out, nil
}

func (f *cefFormat) fill(out *record.Record, line string) (err error) {
	schema := out.Schema
	f.put(out, f.header[0], cef.HeaderNames[0], record.Int(f.event.Version))
	for i, text := range f.event.Header {
		f.put(out, f.header[i+1], cef.HeaderNames[i+1], record.String(text))
	}
	keepsCustom := f.factory.keepsCustom()
	for _, x := range f.extensions {
		if !x.key.placed {
			x.key.place, x.key.placed = schema.Index(x.key.name), true
		}
		if keepsCustom || x.key.form != cef.Custom {
			f.put(out, x.key.place, x.key.name, x.value)
		}
	}
	if name := f.factory.raw.Get(); name != "" {
		f.put(out, schema.Index(name), name, record.String(line))
	}
	for i := range schema.Fields {
		v, field := &out.Values[i], &schema.Fields[i]
		switch only := f.fit.Options.Only; {
		case v.Kind() == field.Type.Kind && v.Kind() != record.KindEnum:
		case only != nil && !only(field.Name):
			*v = record.Value{}
		default:
			if v.Kind() == record.KindString && v.Text() == "" {
				*v = record.Null()
			} else if v.Kind() == record.KindTimestamp && field.Type.Kind == record.KindString {
				*v = record.Long(v.Time(cefFormats.Location()).UnixMilli()) // as in NiFi
			}
			if *v, err = f.fit.Field(*v, field); err != nil {
				return err
			} else if v.IsNull() {
				*v = record.Null()
			}
		}
	}
	return nil
}

func (f *cefFormat) put(out *record.Record, place int, name string, v record.Value) {
	if place >= 0 {
		out.Values[place] = v
	} else if f.fit.Options.KeepUnknown {
		out.Set(name, v)
	}
}
