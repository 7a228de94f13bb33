package tabulate

import (
	"encoding/hex"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"runnel.example/runnel/expression/jsontext"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/record"
)

// Value returns a value with at most limit bytes of its text.
func Value(v record.Value, limit int) wire.RecordValue {
	var text string
	if v.Kind() >= record.KindRecord {
		p := printer{limit: limit}
		p.print(v)
		text = string(p.out)
	} else {
		text = scalarText(v, limit)
	}
	out := wire.RecordValue{Kind: v.Kind().String(), Truncated: len(text) > limit}
	// The copy keeps nothing of a reader's memory, which it uses again.
	out.Text = strings.Clone(start(text, limit))
	return out
}

// start cuts a text between characters, at most limit bytes in.
func start(text string, limit int) string {
	if len(text) > limit {
		for limit > 0 && !utf8.RuneStart(text[limit]) {
			limit--
		}
		text = text[:limit]
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// scalarText may stop anywhere past the limit. Times are in ISO 8601, and an instant is in UTC.
func scalarText(v record.Value, limit int) string {
	const date, clock = "2006-01-02", "15:04:05.999999999"
	switch kind := v.Kind(); {
	case kind == record.KindBytes:
		return "0x" + hex.EncodeToString([]byte(v.Text()[:min(len(v.Text()), limit)]))
	case kind == record.KindDate:
		return v.Time(time.UTC).Format(date)
	case kind == record.KindTime:
		return v.Time(time.UTC).Format(clock)
	case kind == record.KindTimestamp && v.IsLocal():
		return v.Time(time.UTC).Format(date + "T" + clock)
	case kind == record.KindTimestamp:
		return v.Time(time.UTC).UTC().Format(time.RFC3339Nano)
	}
	return v.String()
}

// printer writes JSON until it has passed a limit.
type printer struct {
	out   []byte
	limit int
}

func (p *printer) print(v record.Value) {
	switch kind := v.Kind(); {
	case v.IsNull():
		p.out = append(p.out, "null"...)
	case kind == record.KindArray:
		p.each("[]", len(v.Array()), func(i int) { p.print(v.Array()[i]) })
	case kind == record.KindMap:
		p.each("{}", len(v.Map()), func(i int) { p.member(v.Map()[i].Key, v.Map()[i].Value) })
	case kind == record.KindRecord:
		r := v.Record()
		p.each("{}", len(r.Values), func(i int) { p.member(r.Schema.Fields[i].Name, r.Values[i]) })
	case kind == record.KindBoolean, kind.IsNumber() && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0):
		p.out = append(p.out, v.String()...)
	default:
		p.quote(scalarText(v, p.limit))
	}
}

func (p *printer) each(brackets string, count int, member func(i int)) {
	p.out = append(p.out, brackets[0])
	for i := 0; i < count && len(p.out) <= p.limit; i++ {
		if i > 0 {
			p.out = append(p.out, ',')
		}
		member(i)
	}
	p.out = append(p.out, brackets[1])
}

func (p *printer) member(name string, v record.Value) {
	p.quote(name)
	p.out = append(p.out, ':')
	p.print(v)
}

func (p *printer) quote(text string) {
	quoter := jsontext.Printer{Out: p.out}
	quoter.String(start(text, p.limit+utf8.UTFMax))
	p.out = quoter.Out
}
