package provenance_test

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/provenance"
	"runnel.example/runnel/internal/store/vfs"
)

func valueOf(t provenance.Term, e provenance.Event) string {
	return [...]string{
		provenance.ByAttribute: e.Attributes[t.Name], provenance.ByType: e.Type, provenance.ByUUID: e.UUID,
		provenance.ByComponentID: e.Component.ID, provenance.ByRelationship: e.Relationship,
		provenance.ByTransitURI: e.TransitURI, provenance.ByDetails: e.Details, provenance.BySourceQueue: e.SourceQueue,
	}[t.Field]
}

func termMatches(t provenance.Term, e provenance.Event) bool {
	plain := func(text string) string { return strings.ReplaceAll(strings.ToLower(text), "/", "|") }
	value := valueOf(t, e)
	matched := must(path.Match(plain(t.Value), plain(value)))
	return (value != "" && matched) != t.Inverse
}

func (m *model) term(e provenance.Event) provenance.Term {
	t := provenance.Term{Name: m.pick("colour", "shape", "filename", "path", "uuid"), Inverse: m.rand.IntN(4) == 0}
	if m.rand.IntN(2) == 0 {
		t.Field = provenance.Field(m.rand.IntN(int(provenance.BySourceQueue) + 1))
	}
	value := valueOf(t, e) + m.pick("", "", "", "", "", "x")
	cut := m.rand.IntN(len(value) + 1)
	t.Value = m.pick(value, strings.ToUpper(value), value[:cut]+"*", "*"+value[cut:], value[:cut]+"?"+value[min(cut+1, len(value)):])
	if t.Field == provenance.ByUUID && !t.Inverse {
		t.Value += "*" // a plain one selects relatives too
	}
	return t
}

func TestTermsMatchTheModel(t *testing.T) {
	for seed := range uint64(2) {
		m := newModel(t, seed, 250)
		r := m.reader()
		events := all(r)
		for round := range 80 {
			if round == 40 {
				m.sealAll()
			}
			e := events[m.rand.IntN(len(events))]
			q := provenance.Query{Limit: 1 + m.rand.IntN(60)}
			for range 1 + m.rand.IntN(2) {
				q.Terms = append(q.Terms, m.term(e))
			}
			want := slices.DeleteFunc(slices.Clone(events), func(e provenance.Event) bool {
				return slices.ContainsFunc(q.Terms, func(t provenance.Term) bool { return !termMatches(t, e) })
			})
			var each []provenance.Event
			for e, err := range r.Each(t.Context(), q) {
				each = append(each, must(e, err))
			}
			same(t, q, each, want)
			slices.Reverse(want)
			same(t, q, must(r.Search(t.Context(), q)), want[:min(len(want), q.Limit)])
		}
	}
}

func TestSearchBySizeInAnyCaseAndWithinAWeight(t *testing.T) {
	n := newNode(t)
	txn, q := n.txn("A"), n.Queue("q")
	op := create(txn, q, journal.Op{Origin: journal.Created, Edits: layer("city", `Οδός C:\Zürich`)})
	op.File.Content = flowfile.Claim{File: 7, Length: 3}
	commit(txn, op)
	op = take(txn, q, q, 1)[0]
	op.Content, op.Rewritten = flowfile.Claim{File: 7, Offset: 3, Length: 50}, true
	commit(txn, op)
	commit(txn, take(txn, q, nil, 1)...)
	r := n.reader()
	city := func(value string) []provenance.Term { return []provenance.Term{{Name: "city", Value: value}} }
	for _, c := range []struct {
		query provenance.Query
		want  string
	}{
		{provenance.Query{MinSize: 50}, "DROP CONTENT_MODIFIED"},
		{provenance.Query{MaxSize: new(int64(49)), Terms: city(`ΟΔΌΣ c:\ZÜRICH`)}, "CREATE"},
		{provenance.Query{MinSize: 3, MaxSize: new(int64(3)), Terms: city(`*:\*z?rich`)}, "CREATE"},
		{provenance.Query{MaxSize: new(int64)}, ""},
		{provenance.Query{Visible: func(id string) bool { return id != "id-A" }}, ""},
	} {
		same(t, c.query, []string{types(must(r.Search(t.Context(), c.query)))}, []string{c.want})
	}
	if events, err := r.Search(t.Context(), provenance.Query{MaxWeight: 1}); types(events) != "DROP" || !errors.Is(err, provenance.ErrCut) {
		t.Errorf("with no room: got %s and %v", types(events), err)
	}
}

// countingFS counts the bytes that are read.
type countingFS struct {
	vfs.FS
	read atomic.Int64
}

type countedFile struct {
	vfs.File
	fs *countingFS
}

func (c *countingFS) Open(path string) (vfs.File, error) {
	f, err := c.FS.Open(path)
	return countedFile{f, c}, err
}

func (f countedFile) ReadAt(p []byte, offset int64) (int, error) {
	f.fs.read.Add(int64(len(p)))
	return f.File.ReadAt(p, offset)
}

func TestAGrowingSegmentIsReadOnce(t *testing.T) {
	m := newModel(t, 7, 0)
	files := &countingFS{FS: m.files}
	r := provenance.NewReader(files, journalDir)
	for range 40 {
		for range 4 {
			m.step()
		}
		fresh := m.reader()
		same(t, "newest", must(r.Search(t.Context(), provenance.Query{Limit: 3})), must(fresh.Search(t.Context(), provenance.Query{Limit: 3})))
	}
	events := all(m.reader())
	same(t, "all", all(r), events)
	m.checkQueries(r, events)
	if read, size := files.read.Load(), m.disk.Used(journalDir); read > size*11/10 {
		t.Errorf("read %d bytes of a journal of %d", read, size)
	}
}

func TestLivesLeaveOutTheEventsOfRelatives(t *testing.T) {
	m := newModel(t, 3, 250)
	r := m.reader()
	events := all(r)
	for range 60 {
		uuid := events[m.rand.IntN(len(events))].UUID
		var got, want []string
		for _, e := range events {
			if matches(provenance.Query{UUID: uuid}, e) {
				want = append(want, fmt.Sprint(e.ID, e.Type, e.Attributes))
			}
		}
		for _, e := range must(r.Lives(t.Context(), uuid)).Events {
			got = append(got, fmt.Sprint(e.ID, e.Type, e.Attributes))
		}
		same(t, uuid, got, want)
	}
}
