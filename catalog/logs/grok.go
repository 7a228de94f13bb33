package logs

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"runnel.example/runnel/catalog/internal/grok"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/record"
)

var (
	errNoMatch    = errors.New("no line matches Grok Expressions; change them, or set No Match Behavior to skip such lines or keep them raw")
	errNoPrevious = errors.New("it does not match Grok Expressions, and has no message before it; change No Match Behavior, or give the schema a field _raw to keep it")
)

// grokFormat makes a record of a line that matches and of those after it that do not.
type grokFormat struct {
	plan    *grokPlan
	noMatch string
	fit     recordio.Fit
	// wanted are the places of the fields that the caller looks at.
	wanted []int

	// this starts the record. The end of a record is known only from the line that starts
	// the next, which is then waiting in following.
	this, following *grokLine
	waiting         bool
	// before is the lines ahead of the first record. text and trace are those after this, each with a \n before it.
	before, text, trace []byte
}

// A grokLine is a line and how it matched.
type grokLine struct {
	text     string
	number   int64
	matchers []*javaregex.Matcher
	// rule is the index of the first that matches, or -1.
	rule int
}

func (l *grokLine) match(text string, number int64) error {
	l.text, l.number, l.rule = text, number, -1
	for i, m := range l.matchers {
		m.Reset(text)
		if found, err := m.Find(); err != nil {
			reason := javaregex.ErrTimeout // the error itself has the whole expanded expression
			if !errors.Is(err, reason) {
				reason = javaregex.ErrBacktrackLimit
			}
			return &record.Malformed{Line: number, Err: fmt.Errorf("expression %d of Grok Expressions %w; start it with ^, and use fewer DATA and GREEDYDATA", i+1, reason)}
		} else if found {
			l.rule = i
			break
		}
	}
	return nil
}

func (f *grokFormat) release() {
	for _, l := range []*grokLine{f.this, f.following} {
		l.text = ""
		for _, m := range l.matchers {
			m.Reset("")
		}
	}
	f.before, f.text, f.trace, f.fit = nil, nil, nil, recordio.Fit{}
	f.plan.idle.Put(f)
}

func (f *grokFormat) read(r *reader) (record.Record, error) {
	f.before, f.text, f.trace = nil, f.text[:0], f.trace[:0]
	var err error
	if f.waiting {
		f.this, f.following, f.waiting = f.following, f.this, false
	} else {
		err = f.findStart(r)
	}
	if err == nil && f.noMatch != rawLine {
		err = f.findEnd(r)
	}
	if err != nil {
		return record.Record{}, err
	}
	out := r.arena.Record(f.plan.full)
	if err := f.fill(out); err != nil {
		return out, r.malformed(f.this.number, err)
	}
	return out, nil
}

func (f *grokFormat) findStart(r *reader) error {
	var first int64
	for {
		line, err := r.nextFilled()
		if errors.Is(err, io.EOF) && first > 0 {
			return &record.Malformed{Line: first, Err: errNoMatch}
		} else if err != nil {
			return err
		}
		switch err := f.this.match(line, r.number); {
		case err != nil:
			return err
		case f.this.rule >= 0 && first > 0 && f.plan.raw < 0:
			return &record.Malformed{Line: first, Err: errNoPrevious}
		case f.this.rule >= 0 || f.noMatch == rawLine:
			return nil
		}
		if f.noMatch == appendLine {
			if first == 0 {
				first = r.number
			}
			if f.before = append(append(f.before, line...), '\n'); len(f.before) > record.MaxRecordBytes {
				return &record.Malformed{Line: first, Err: errNoMatch}
			}
		}
	}
}

func (f *grokFormat) findEnd(r *reader) error {
	// Blank lines count only between others of the same record.
	for blanks := 0; ; {
		line, err := r.next()
		switch {
		case err == nil:
		case errors.Is(err, io.EOF):
			return nil
		default:
			return err
		}
		if line == "" || line[0] <= ' ' && isBlank(line) {
			blanks++
			continue
		}
		inTrace := len(f.trace) > 0
		if !inTrace || !continuesTrace(line) {
			if err := f.following.match(line, r.number); err != nil || f.following.rule >= 0 {
				f.waiting = true
				return err
			}
			if inTrace = startsTrace(line) || inTrace && f.noMatch == appendLine; !inTrace && f.noMatch == skipLine {
				continue
			}
		}
		if f.noMatch == skipLine {
			blanks = 0
		}
		if len(f.text)+len(f.trace)+blanks+len(line) > record.MaxRecordBytes {
			return r.malformed(f.this.number, fmt.Errorf("%w, with the lines that No Match Behavior adds to it", errTooLong))
		}
		to := &f.text
		if inTrace {
			to = &f.trace
		}
		*to, blanks = append(append(append(*to, strings.Repeat("\n", blanks)...), '\n'), line...), 0
	}
}

func startsTrace(line string) bool {
	word, _, followed := strings.Cut(line, " ")
	return followed && (strings.HasSuffix(word, "Exception:") || strings.HasSuffix(word, "Error:"))
}

func continuesTrace(line string) bool {
	text := strings.TrimLeft(line, " \t")
	return strings.HasPrefix(text, "Caused by: ") || strings.HasPrefix(text, "Suppressed: ") ||
		len(text) < len(line) && (strings.HasPrefix(text, "at ") || strings.HasPrefix(text, "... ") || strings.HasPrefix(text, "[CIRCULAR REFERENCE:"))
}

func (f *grokFormat) fill(out record.Record) (err error) {
	var m *javaregex.Matcher
	var placed []*grok.Capture
	var tail *grok.Capture
	if i := f.this.rule; i >= 0 {
		m, placed = f.this.matchers[i], f.plan.rules[i].placed
		for _, c := range f.plan.rules[i].tails {
			if len(f.text) == 0 || tail != nil {
				break
			}
			if !c.Value(m).IsNull() {
				tail = c
			}
		}
	}
	for _, place := range f.wanted {
		var v record.Value
		field := &out.Schema.Fields[place]
		switch {
		case place == f.plan.raw:
			if v = record.String(f.this.text); len(f.before)+len(f.text)+len(f.trace) > 0 {
				v = record.String(string(f.before) + f.this.text + string(f.text) + string(f.trace))
			}
		case place == f.plan.trace && len(f.trace) > 0:
			v = record.String(strings.TrimLeft(string(f.trace), "\n"))
		case placed != nil && placed[place] != nil:
			if v, err = f.captured(placed[place], m, placed[place] == tail, field); err != nil {
				return record.InField(field.Name, err)
			}
		case place == f.plan.trace:
			v = record.Null()
		}
		if v.Kind() != record.KindString || field.Type.Kind != record.KindString {
			if v, err = f.fit.Field(v, field); err != nil {
				return err
			}
		}
		out.Values[place] = v
	}
	return nil
}

func (f *grokFormat) captured(c *grok.Capture, m *javaregex.Matcher, isTail bool, field *record.Field) (record.Value, error) {
	v := c.Value(m)
	if isTail {
		last := &v
		if v.Kind() == record.KindArray {
			last = &v.Array()[len(v.Array())-1]
		}
		*last = record.String(last.Text() + string(f.text))
		if _, err := f.fit.Value(v, field.Type); err != nil {
			return v, errors.New("it is no string, and so cannot take the lines after it, which do not match; change No Match Behavior")
		}
	}
	if c.Conversion != nil {
		converted, err := c.Conversion.Convert(v)
		if err == nil || !f.fit.Options.KeepUnfit {
			return converted, err
		}
	}
	if v.Kind() == record.KindString && v.Text() == "" && field.Type.Kind != record.KindString {
		return record.Null(), nil
	}
	return v, nil
}
