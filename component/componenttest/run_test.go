package componenttest_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

var prependText = component.Transform("com.example.PrependText", "Puts text before the content.", func(s *component.Spec) component.TransformFunc {
	text := component.Expr(s, "Text", component.NonEmpty, "Written first.").Formerly("text")
	attrs := component.DynamicExpr(s, "Attribute name", component.String, "Sets the attribute.")
	success := s.Relationship("success", "Done.")
	s.Failure("failure", "Not done.")
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		for _, a := range attrs.All() {
			value, err := a.Value.Eval(f)
			if err != nil {
				return nil, err
			}
			f.Set(a.Name, value)
		}
		prefix, err := text.Eval(f)
		if err != nil {
			return nil, err
		}
		r, w := f.Open(), f.Write()
		_, _ = io.WriteString(w, prefix)
		_, err = io.Copy(w, r)
		return success, err
	}
})

func TestFailureUndoesOnlyItsOwnUnit(t *testing.T) {
	run := componenttest.New(t, prependText, "text", "${title}", "stage", "done")
	run.Enqueue("body", "title", "Title: ")
	run.Enqueue("untitled")
	run.Enqueue(strings.Repeat("x", 3<<20), "title", ">")
	run.Drain()
	run.Next("success").Content("Title: body").Attr("stage", "done")
	run.Next("success").Content(">" + strings.Repeat("x", 3<<20))
	run.Next("failure").Content("untitled").NoAttr("stage").Reason(`property "Text": must not be empty`)
	run.None("success", "failure")
}

func TestValidation(t *testing.T) {
	componenttest.New(t, prependText).Invalid(`property "Text": is required`)
	componenttest.New(t, prependText, "Text", "#{tilte}").Parameter("title", "x").Invalid(`did you mean "title"`)
}

var splitLines = component.Transform("com.example.SplitLines", "Splits.", func(s *component.Spec) component.TransformFunc {
	splits, original := s.Relationship("splits", "Lines."), s.Relationship("original", "Input.")
	s.Failure("failure", "Has a bad line.")
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		data, err := f.Bytes(1 << 30)
		offset, n := 0, 0
		for line := range bytes.Lines(data) {
			if string(line) == "bad" {
				return nil, errors.New("bad line")
			}
			child := f.Session().Clone(f)
			child.Slice(int64(offset), int64(len(line)))
			child.Set("n", strconv.Itoa(n))
			if err := f.Session().Transfer(child, splits); err != nil {
				return nil, err
			}
			offset, n = offset+len(line), n+1
		}
		return original, err
	}
})

func TestLargeSplitKeepsOrderAndFailsWhole(t *testing.T) {
	var lines strings.Builder
	for n := range 70_000 {
		fmt.Fprintln(&lines, n)
	}
	run := componenttest.New(t, splitLines)
	run.Enqueue("first")
	run.Enqueue(lines.String() + "bad")
	run.Enqueue("second")
	run.Enqueue(lines.String(), "filename", "big")
	run.Drain()
	run.Restart()
	run.Next("failure").Reason("bad line")
	run.Next("splits").Content("first")
	run.Next("splits").Content("second")
	splits := run.All("splits")
	if len(splits) != 70_000 {
		t.Fatalf("got %d splits", len(splits))
	}
	for n, split := range splits {
		split.Content(fmt.Sprintln(n)).Attr("n", strconv.Itoa(n)).Attr("filename", "big")
	}
}

var joinAll = component.Transform("com.example.JoinAll", "Joins.", func(s *component.Spec) component.TransformFunc {
	merged, original := s.Relationship("merged", "Joined."), s.Relationship("original", "Members.")
	var bin component.Bin
	s.AfterBatch(func(_ context.Context, tick component.Tick) (time.Time, error) {
		if !tick.Flush {
			return time.Time{}, nil
		}
		return time.Time{}, bin.Merge(func(out component.FlowFile) (*component.Relationship, error) {
			w := out.Write()
			return merged, bin.Each(func(m component.FlowFile) error {
				_, err := io.Copy(w, m.Open())
				return err
			})
		}, func(_, _ component.FlowFile) *component.Relationship { return original })
	})
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		if bin == nil {
			bin = s.NewBin()
		}
		rank, _ := strconv.Atoi(f.Get("n"))
		return bin.Hold(f, int64(rank)), nil
	}
})

func TestBinsOutliveRestartAndMergeByRank(t *testing.T) {
	for _, count := range []int{3, 40_000} {
		run := componenttest.New(t, joinAll)
		var want strings.Builder
		for n := range count {
			run.Enqueue(fmt.Sprintln(count-1-n), "n", strconv.Itoa(count-1-n), "same", "yes")
			fmt.Fprintln(&want, n)
		}
		run.Settle()
		run.Restart()
		if run.Settle(); run.Queued() != count {
			t.Fatalf("%d queued, want %d", run.Queued(), count)
		}
		run.Drain()
		run.Next("merged").Content(want.String()).Attr("same", "yes").NoAttr("n")
		if got := len(run.All("original")); got != count || run.Queued() != 0 {
			t.Errorf("%d originals and %d queued", got, run.Queued())
		}
	}
}

func TestSourceStateAndAcknowledgements(t *testing.T) {
	acked := 0
	counting := component.Source("com.example.Count", "Counts to three.", func(s *component.Spec) component.SourceFunc {
		success := s.Relationship("success", "Numbers.")
		s.Stateful("The last number.", component.Local)
		return func(_ context.Context, out component.Emitter) error {
			return out.Do(func(session component.Session) error {
				last, _ := session.State(component.Local).Get("last")
				if len(last) == 3 {
					return nil
				}
				session.State(component.Local).Set("last", last+"i")
				session.AfterCommit(func() error { acked++; return nil })
				session.Count("numbers", 1)
				return session.Transfer(session.Create(), success)
			})
		}
	})
	run := componenttest.New(t, counting)
	run.Drain()
	if got := run.Counter("numbers"); got != 3 || acked != 3 {
		t.Errorf("counted %d and acknowledged %d", got, acked)
	}
	run.Restart()
	run.Drain()
	if got := len(run.All("success")); got != 3 || run.State(component.Local)["last"] != "iii" {
		t.Errorf("got %d, with state %v", got, run.State(component.Local))
	}
}

func TestPanicRollsBackAndOthersGetBy(t *testing.T) {
	fragile := component.Transform("com.example.Fragile", "Panics.", func(s *component.Spec) component.TransformFunc {
		success := s.Relationship("success", "Done.")
		s.Failure("failure", "Never.")
		return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
			if f.Get("poison") != "" {
				panic("boom")
			}
			return success, nil
		}
	})
	run := componenttest.New(t, fragile)
	run.Enqueue("a")
	run.Enqueue("b")
	run.Enqueue("c", "poison", "yes")
	run.Enqueue("d")
	run.Drain()
	run.None("failure")
	if got := len(run.All("success")); got != 3 || run.Queued() != 1 || !strings.Contains(run.Logs()[0], "panic: boom") {
		t.Errorf("%d passed, %d queued, log %q", got, run.Queued(), run.Logs())
	}
}
