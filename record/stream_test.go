package record

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

type failingReader struct{ err error }

func (failingReader) Schema() *Schema           { return NewSchema() }
func (r failingReader) Next() ([]Record, error) { return nil, r.err }
func (failingReader) Close()                    {}

func TestOnlyABareEOFEndsTheRecords(t *testing.T) {
	cutShort := fmt.Errorf("the connection: %w", io.EOF)
	for cause, want := range map[error]error{io.EOF: nil, cutShort: cutShort} {
		if err := Each(t.Context(), failingReader{cause}, nil); !errors.Is(err, want) {
			t.Errorf("after %q, got %v", cause, err)
		}
	}
}
