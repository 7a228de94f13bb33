package store_test

import (
	"strconv"
	"testing"

	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/attr"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/vfs"
)

func TestTapCopiesWhatFitsAndCountsTheRest(t *testing.T) {
	s, err := store.Open(store.Options{FS: vfs.NewDisk().Start(nil), Dir: "data"})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	txn, q := s.NewTxn(&store.Actor{ID: "source"}), s.Queue("tapped")
	defer txn.Close()
	number := 0
	create := func(to *store.Queue, count int) (ops []store.Op) {
		for range count {
			number++
			op := store.Op{Target: to}
			op.File = txn.NewFile(1)
			op.File.Attrs.Base = attr.View(attr.Append(nil, attr.Entry{Name: "n", Value: strconv.Itoa(number)}))
			ops = append(ops, op)
		}
		return ops
	}
	commit := func(staged, rest []store.Op) {
		t.Helper()
		if staged != nil {
			err = txn.Stage(staged)
		}
		if _, failure := txn.Commit(store.Change{Ops: rest}); err != nil || failure != nil {
			t.Fatal(err, failure)
		}
	}
	tap := s.Tap(q, 3)
	expect := func(want string, wantMissed int64) {
		t.Helper()
		files, missed := tap.Collect(make([]flowfile.FlowFile, 3))
		got := ""
		for _, f := range files {
			n, _ := f.Attr("n")
			got += n + " "
		}
		if got != want || missed != wantMissed {
			t.Errorf("got %q and missed %d, want %q and %d", got, missed, want, wantMissed)
		}
	}

	commit(nil, append(create(s.Queue("other"), 1), create(q, 2)...))
	commit(nil, create(q, 4))
	expect("2 3 4 ", 3)

	if err := txn.Stage(create(q, 5)); err != nil {
		t.Fatal(err)
	}
	expect("", 0)
	txn.Release()
	commit(create(q, 5), create(q, 2))
	expect("13 14 15 ", 4)

	tap.Close()
	commit(nil, create(q, 1))
	expect("", 0)
}
