package live

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/record"
)

// input is a specimen as a [record.Input]. Stored content is streamed, and fails once
// the context has ended, which stops any reader.
type input struct {
	expression.Attributes
	ctx  context.Context
	size int64

	// mu is there because a reader may read several parts at once, and a stream cannot.
	mu      sync.Mutex
	content io.ReaderAt
}

// withInput opens a specimen for as long as use runs.
func (s *specimen) withInput(ctx context.Context, use func(*input) error) error {
	in := &input{Attributes: s.View(), ctx: ctx, size: s.Size, content: bytes.NewReader(s.Content)}
	if s.stored != nil {
		stream, err := s.stored.Open()
		if err != nil {
			return err
		}
		defer stream.Close()
		in.content = stream
	}
	return use(in)
}

func (in *input) Size() int64 { return in.size }

func (in *input) Open() component.Content { return section{io.NewSectionReader(in, 0, in.size)} }

func (in *input) ReadAt(p []byte, offset int64) (int, error) {
	if err := context.Cause(in.ctx); err != nil {
		return 0, err
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.content.ReadAt(p, offset)
}

type section struct{ *io.SectionReader }

func (s section) WriteTo(w io.Writer) (int64, error) { return io.Copy(w, s.SectionReader) }

// withReader starts a reader service of the catalog, outside the flow, for as long as use runs.
func withReader(ctx context.Context, v resource.View, name string, properties map[string]string, use func(record.ReaderFactory) error) error {
	t := v.Catalog.Type(name)
	if t == nil {
		return refusal.Conflict.Errorf("this build has no %s", name)
	}
	service, problems := t.Configure(component.Config{Properties: properties})
	if len(problems) > 0 {
		return fmt.Errorf("%s: %w", name, problems[0])
	}
	if err := service.Start(ctx); err != nil {
		return err
	}
	defer service.Stop() //nolint:errcheck // it has only read
	return asReader(service, use)
}

func asReader(service *component.Instance, use func(record.ReaderFactory) error) error {
	factory, ok := service.Service.(record.ReaderFactory)
	if !ok {
		return refusal.Invalid.Errorf("%s does not read records", service.Description.Name)
	}
	return use(factory)
}
