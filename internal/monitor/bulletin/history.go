package bulletin

import (
	"iter"
	"log/slog"
	"math"
	"time"

	"runnel.example/runnel/internal/monitor/logbook"
	"runnel.example/runnel/internal/store/wire"
)

// The history keeps a bulletin until either is passed.
const (
	historyAge   = 30 * 24 * time.Hour
	historyBytes = 64 << 20
)

// The kinds of record.
const (
	bulletinRecord = iota
	clearingRecord
)

// Open keeps the history in a directory, and shows again what was on the board. wrote
// is told how each write ended.
func (b *Board) Open(dir string, wrote func(error)) {
	b.saving.Lock()
	defer b.saving.Unlock()
	b.book, b.wrote = &logbook.Book{Dir: dir, Keep: historyAge, MaxBytes: historyBytes, Span: 24 * time.Hour}, wrote
	var recent []logbook.Record
	for r := range b.book.Before(math.MaxInt64) {
		if recent = append(recent, r); r.Micros < time.Now().Add(-Shown).UnixMicro() {
			break
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for i := len(recent) - 1; i >= 0; i-- {
		b.lastID = max(b.lastID, recent[i].Micros)
		if posted := decode(recent[i]); posted != nil {
			b.show(posted)
		} else if d := wire.NewDecoder(recent[i].Body); d.Uint() == clearingRecord {
			b.hide(d.Text(), time.UnixMilli(d.Int()))
		}
	}
	b.expire()
}

// save reports whether there was anything to write.
func (b *Board) save() bool {
	b.saving.Lock()
	defer b.saving.Unlock()
	b.mu.Lock()
	records := b.unsaved
	b.unsaved = nil
	b.mu.Unlock()
	if len(records) > 0 {
		b.wrote(b.book.Append(records...))
	}
	return len(records) > 0
}

// History yields the warnings and errors before an id, the latest first.
func (b *Board) History(before int64) iter.Seq[*Bulletin] {
	return func(yield func(*Bulletin) bool) {
		b.save()
		oldest := time.Now().Add(-historyAge).UnixMicro()
		for r := range b.book.Before(before) {
			if posted := decode(r); r.Micros < oldest || posted != nil && !yield(posted) {
				return
			}
		}
	}
}

func (b *Bulletin) texts() [10]*string {
	return [...]*string{
		&b.Category, &b.SourceID, &b.GroupID, (*string)(&b.Kind), &b.Name, &b.Path, &b.Message, &b.Stack, &b.FlowFile, &b.Filename,
	}
}

func encode(b *Bulletin) logbook.Record {
	body := wire.AppendUint(nil, bulletinRecord)
	for _, number := range []int64{b.Time.UnixNano(), int64(b.Level), b.Repeats, b.Skipped} {
		body = wire.AppendInt(body, number)
	}
	for _, text := range b.texts() {
		body = wire.AppendString(body, *text)
	}
	return logbook.Record{Micros: b.ID, Body: body}
}

func encodeClearing(id int64, source string, until time.Time) logbook.Record {
	body := wire.AppendString(wire.AppendUint(nil, clearingRecord), source)
	return logbook.Record{Micros: id, Body: wire.AppendInt(body, until.UnixMilli())}
}

// decode returns nil for a record that is no bulletin.
func decode(r logbook.Record) *Bulletin {
	d := wire.NewDecoder(r.Body)
	if d.Uint() != bulletinRecord {
		return nil
	}
	b := &Bulletin{ID: r.Micros, Time: time.Unix(0, d.Int()), Level: slog.Level(d.Int()), Repeats: d.Int(), Skipped: d.Int()}
	for _, text := range b.texts() {
		*text = string(d.Bytes())
	}
	if d.Err() != nil {
		return nil
	}
	return b
}
