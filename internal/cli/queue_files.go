package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/flowfile"
)

const (
	walkBatch = 1024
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

func describeFile(f *flowfile.FlowFile) queuedFile {
	return queuedFile{UUID: f.UUID(), Size: f.Content.Length, Queued: time.Unix(0, f.Queued), Attributes: maps.Collect(f.All())}
}

// walk visits a queue's first FlowFiles, a batch at a time.
func (t *queueTool) walk(q heldQueue, limit int64, visit func([]store.Queued) error) error {
	var batch []store.Queued
	for f, err := range t.store.Peek(q.queue, limit) {
		if batch = append(batch, f); err == nil && len(batch) == walkBatch {
			err, batch = visit(batch), batch[:0]
		}
		if err != nil {
			return err
		}
	}
	return visit(batch)
}

func (t *queueTool) show(q heldQueue) error {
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
	return t.walk(q, limit, func(batch []store.Queued) error {
		defer text.Reset()
		for _, queued := range batch {
			if f := describeFile(queued.FlowFile); !t.asJSON {
				fmt.Fprintf(&text, row, f.UUID, f.Queued.Format(eventTime), console.Bytes(f.Size), console.Line(f.Attributes[flowfile.FilenameAttr]))
			} else if err := lines.Encode(f); err != nil {
				return err
			}
		}
		return sayData(text.String())
	})
}

// export returns only once the copy is durable, since the queue may be emptied next.
func (t *queueTool) export(q heldQueue) error {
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
	e := &exporter{store: t.store, dir: t.to, index: json.NewEncoder(buffered), digits: len(fmt.Sprint(q.Queued.Count))}
	err = t.walk(q, q.Queued.Count, e.write)
	if err := errors.Join(err, buffered.Flush(), syncAndClose(index)); err != nil {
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
	store   *store.Store
	dir     string
	index   *json.Encoder
	digits  int
	written store.Size
}

func (e *exporter) write(batch []store.Queued) error {
	for some := range slices.Chunk(batch, syncsAtOnce) {
		var syncs sync.WaitGroup
		failures := make([]error, len(some))
		for i, queued := range some {
			out, err := e.writeOne(queued)
			if err != nil {
				failures[i] = fmt.Errorf("FlowFile %s: %w", queued.UUID(), err)
				break
			}
			syncs.Go(func() { failures[i] = syncAndClose(out) })
		}
		syncs.Wait()
		if err := cmp.Or(failures...); err != nil {
			return err
		}
	}
	return nil
}

// writeOne returns the content's file, still open.
func (e *exporter) writeOne(queued store.Queued) (*os.File, error) {
	data, err := e.store.OpenContent(queued.Content)
	if err != nil {
		return nil, err
	}
	defer data.Close()
	f := describeFile(queued.FlowFile)
	e.written.Add(f.Size)
	f.Content = fmt.Sprintf("%s/%0*d-%s", exportContent, e.digits, e.written.Count, safeName(f.Attributes[flowfile.FilenameAttr]))
	out, err := createPrivate(filepath.Join(e.dir, f.Content))
	if err != nil {
		return nil, err
	}
	if _, err = io.Copy(out, data); err == nil {
		err = e.index.Encode(f)
	}
	if err != nil {
		return nil, errors.Join(err, out.Close())
	}
	return out, nil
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
