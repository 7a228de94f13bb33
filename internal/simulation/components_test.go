package simulation

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/plan"
)

// catalog returns processors of every shape. Each keeps the lines of its input,
// so that every sink must end up with every line. dead tells them that their
// process was killed, after which they could touch the world no more.
func (w *world) catalog(dead func() bool) *plan.Catalog {
	return plan.NewCatalog(
		component.Source("Poller", "", w.poller), component.Source("Cursor", "", w.cursor), component.Listener("Listener", "", w.listener),
		component.Transform("Tag", "", tag), component.Transform("Copy", "", rewrite), component.Transform("Flaky", "", flaky),
		component.Transform("Split", "", split), component.Transform("Merge", "", merge),
		component.Sink("Sink", "", func(s *component.Spec) component.SinkFunc { return w.sink(s, dead) }),
	)
}

func (w *world) receive(s component.Session, item int, to *component.Relationship) error {
	f := s.Create()
	f.Set("priority", strconv.Itoa(item*7%5))
	f.Report(component.Event{Type: component.Receive, URI: "item:" + strconv.Itoa(item)})
	if _, err := f.Write().WriteString(w.items[item]); err != nil {
		return err
	}
	return s.Transfer(f, to)
}

// poller is like GetFile: an item is gone from the world once it is acknowledged.
func (w *world) poller(s *component.Spec) component.SourceFunc {
	success := s.Relationship("success", "")
	return func(_ context.Context, out component.Emitter) error {
		items := w.unacked()
		for _, item := range items[:min(3, len(items))] {
			err := out.Do(func(s component.Session) error {
				s.AfterCommit(func() error { w.ack(item); return nil })
				return w.receive(s, item, success)
			})
			if err != nil {
				return err
			}
		}
		return nil
	}
}

// cursor is like ListFile: only its state says what it has read.
func (w *world) cursor(s *component.Spec) component.SourceFunc {
	success := s.Relationship("success", "")
	s.Stateful("", component.Local)
	return func(_ context.Context, out component.Emitter) error {
		return out.Do(func(s component.Session) error {
			text, _ := s.State(component.Local).Get("next")
			item, _ := strconv.Atoi(text)
			if item == len(w.items) {
				return nil
			}
			s.State(component.Local).Set("next", strconv.Itoa(item+1))
			s.AfterCommit(func() error { w.ack(item); return nil })
			return w.receive(s, item, success)
		})
	}
}

// listener is like ListenHTTP, with its senders built in.
func (w *world) listener(s *component.Spec) component.ListenFunc {
	success := s.Relationship("success", "")
	return func(ctx context.Context, in component.Inlet) error {
		const senders = 3
		done := make(chan struct{})
		for sender := range senders {
			go func() {
				defer func() { done <- struct{}{} }()
				for _, item := range w.unacked() {
					for item%senders == sender && ctx.Err() == nil {
						if in.Receive(ctx, func(s component.Session) error { return w.receive(s, item, success) }) == nil {
							w.ack(item)
							break
						}
						time.Sleep(time.Millisecond)
					}
				}
			}()
		}
		for range senders {
			<-done
		}
		<-ctx.Done()
		return nil
	}
}

func pure(s *component.Spec) *component.Relationship {
	s.FreeOfEffects()
	return s.Relationship("success", "")
}

func tag(s *component.Spec) component.TransformFunc {
	success := pure(s)
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		f.Set(s.ID(), strings.Repeat("t", int(f.Size()%700)))
		f.Set("priority", strconv.Itoa(int(f.Size()%4)))
		return success, nil
	}
}

func rewrite(s *component.Spec) component.TransformFunc {
	success := pure(s)
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		r := f.Open()
		_, err := io.Copy(f.Write(), r)
		return success, err
	}
}

// flaky sends some FlowFiles to a retried relationship the first time. If that
// were not undone, their content would be lost.
func flaky(s *component.Spec) component.TransformFunc {
	success, again := pure(s), s.Relationship("again", "")
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		if f.Size()%3 == 0 && f.Get("retryCount."+s.ID()) == "" {
			_, err := f.Write().WriteString("spoiled")
			return again, err
		}
		return success, nil
	}
}

func split(s *component.Spec) component.TransformFunc {
	success := pure(s)
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		content, err := f.Bytes(1 << 30)
		if err != nil {
			return nil, err
		}
		var offset int64
		for line := range bytes.Lines(content) {
			child := f.Session().Clone(f)
			child.Slice(offset, int64(len(line)))
			offset += int64(len(line))
			if err := f.Session().Transfer(child, success); err != nil {
				return nil, err
			}
		}
		return component.Drop, nil
	}
}

func merge(s *component.Spec) component.TransformFunc {
	success := pure(s)
	size := component.Prop(s, "size", component.PositiveInt, "")
	var bin component.Bin
	s.AfterBatch(func(_ context.Context, tick component.Tick) (time.Time, error) {
		if bin == nil || bin.Len() < size.Get() && !tick.Flush {
			return time.Time{}, nil
		}
		return time.Time{}, bin.Merge(func(merged component.FlowFile) (*component.Relationship, error) {
			w := merged.Write()
			return success, bin.Each(func(member component.FlowFile) error {
				_, err := member.Open().WriteTo(w)
				return err
			})
		}, func(_, _ component.FlowFile) *component.Relationship { return component.Drop })
	})
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		if bin == nil {
			bin = s.NewBin()
		}
		return bin.Hold(f, f.Size()%3), nil
	}
}

func (w *world) sink(s *component.Spec, dead func() bool) component.SinkFunc {
	success := s.Relationship("success", "")
	return func(_ context.Context, batch []component.Parcel) error {
		for i := range batch {
			content, err := io.ReadAll(batch[i].Open())
			if err != nil {
				return err
			}
			if dead() {
				return errors.New("killed")
			}
			w.deliver(s.Name(), batch[i].UUID(), string(content))
			batch[i].Route = success
		}
		return nil
	}
}
