package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/flowfile"
)

const (
	// rowsAtOnce is how many bytes of a listing are gathered before they are written.
	rowsAtOnce = 64 << 10
	// syncsAtOnce lets the file system make many exported files durable in one go.
	syncsAtOnce = 64

	exportIndex   = "flowfiles.jsonl"
	exportContent = "content"
)

// queuedFile is a line of `queue show --json` or of an export's index. Scripts rely on its names.
type queuedFile struct {
	UUID       string            `json:"uuid"`
	Size       int64             `json:"size"`
	Queued     time.Time         `json:"queued"`
	Attributes map[string]string `json:"attributes"`
	// Content is a path within an export.
	Content string `json:"content,omitempty"`
}

func (t *queueTool) show(ctx context.Context, q heldQueue) error {
	if t.limit < 0 {
		return usagef("--limit must not be negative")
	}
	limit := q.Queued.Count
	if t.limit > 0 && t.limit < limit {
		limit = t.limit
		defer tell("these are the first %s of %s; --limit 0 lists all", console.Count(limit), console.Count(q.Queued.Count))
	}
	// The widths are fixed, because rows are written before the rest are read.
	const row = "%-36s  %-23s  %9s  %s\n"
	var text strings.Builder
	if !t.asJSON {
		fmt.Fprintf(&text, row, "UUID", "QUEUED", "SIZE", "FILENAME")
	}
	lines := json.NewEncoder(&text)
	err := t.source.walk(ctx, q, limit, false, func(f queuedFile, _ io.Reader) error {
		if !t.asJSON {
			fmt.Fprintf(&text, row, console.Line(f.UUID), f.Queued.Format(eventTime), console.Bytes(f.Size), console.Line(f.Attributes[flowfile.FilenameAttr]))
		} else if err := lines.Encode(f); err != nil {
			return err
		}
		if text.Len() < rowsAtOnce {
			return nil
		}
		defer text.Reset()
		return sayData(text.String())
	})
	return errors.Join(err, sayData(text.String()))
}

// export returns only once the copy is durable, since the queue may be emptied next.
func (t *queueTool) export(ctx context.Context, q heldQueue) error {
	if entries, _ := os.ReadDir(t.to); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; export to a new folder", t.to)
	}
	if err := os.MkdirAll(filepath.Join(t.to, exportContent), 0o700); err != nil {
		return err
	}
	index, err := createPrivate(filepath.Join(t.to, exportIndex))
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(index)
	e := &exporter{dir: t.to, index: json.NewEncoder(buffered), digits: len(fmt.Sprint(q.Queued.Count))}
	err = t.source.walk(ctx, q, q.Queued.Count, true, e.write)
	if err := errors.Join(err, e.sync(), buffered.Flush(), syncAndClose(index)); err != nil {
		return advise(err, "The export in "+t.to+" is incomplete. The queue still holds everything.")
	}
	for _, dir := range []string{filepath.Join(t.to, exportContent), t.to, filepath.Join(t.to, "..")} {
		if folder, err := os.Open(dir); err == nil {
			_ = syncAndClose(folder) // not every system can sync a folder
		}
	}
	return say(fmt.Sprintf("Exported %s to %s. The queue still holds them.\n", describeSize(e.written), console.Line(t.to)))
}

type exporter struct {
	dir      string
	index    *json.Encoder
	digits   int
	written  store.Size
	unsynced []*os.File
}

func (e *exporter) write(f queuedFile, content io.Reader) error {
	e.written.Add(f.Size)
	f.Content = fmt.Sprintf("%s/%0*d-%s", exportContent, e.digits, e.written.Count, safeName(f.Attributes[flowfile.FilenameAttr]))
	out, err := createPrivate(filepath.Join(e.dir, f.Content))
	if err == nil {
		e.unsynced = append(e.unsynced, out)
		_, err = io.Copy(out, content)
	}
	if err == nil {
		err = e.index.Encode(f)
	}
	if err != nil {
		return fmt.Errorf("FlowFile %s: %w", f.UUID, err)
	}
	if len(e.unsynced) == syncsAtOnce {
		return e.sync()
	}
	return nil
}

func (e *exporter) sync() error {
	var syncs sync.WaitGroup
	failures := make([]error, len(e.unsynced))
	for i, out := range e.unsynced {
		syncs.Go(func() { failures[i] = syncAndClose(out) })
	}
	syncs.Wait()
	e.unsynced = nil
	return cmp.Or(failures...)
}

var unsafeInName = regexp.MustCompile(`[^\pL\pM\pN._ -]`)

// safeName makes a filename attribute fit in a file's name. Of a long one it keeps the end, with the extension.
func safeName(name string) string {
	const maxBytes = 200
	name = unsafeInName.ReplaceAllString(name, "_")
	return strings.ToValidUTF8(name[max(0, len(name)-maxBytes):], "")
}

func createPrivate(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

func syncAndClose(f *os.File) error { return errors.Join(f.Sync(), f.Close()) }
