package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
)

// A flow test has the topic $SERVER_PLACE, with one partition, and $SERVER_PLACE-3, with three.
// The files "send" and "send-3" are sent to them, and vanish. After a round, "topic" and "topic-3"
// have their committed messages, if they have any. A message is a line
//
//	PARTITION|KEY|VALUE|HEADER=VALUE|HEADER=VALUE
//
// in which NULL is no key or no value, and %7C is a byte in hexadecimal. The n-th line is sent with the timestamp n.
var suffixes = map[string]int32{"": 1, "-3": 3}

const null = "NULL"

// Load implements flowtest.Server.
func (c *Cluster) Load(ctx context.Context, place, dir string) error {
	for suffix, partitions := range suffixes {
		// With the tests' timestamps, messages would otherwise be deleted as old.
		if err := c.Create(ctx, place+suffix, partitions, "retention.ms", "-1"); err != nil {
			return err
		}
		path := filepath.Join(dir, "send"+suffix)
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		var messages []*kgo.Record
		for line := range strings.Lines(string(text)) {
			r, err := parseLine(strings.TrimSuffix(line, "\n"))
			if err != nil {
				return fmt.Errorf("%s: %q: %w", path, line, err)
			}
			r.Topic, r.Timestamp, messages = place+suffix, time.UnixMilli(int64(len(messages)+1)), append(messages, r)
		}
		if err := errors.Join(c.Send(ctx, messages...), os.Remove(path)); err != nil {
			return err
		}
	}
	return nil
}

// Dump implements flowtest.Server.
func (c *Cluster) Dump(ctx context.Context, place, dir string) error {
	for suffix := range suffixes {
		lines, err := c.Lines(ctx, place+suffix)
		if err == nil && lines != nil {
			err = os.WriteFile(filepath.Join(dir, "topic"+suffix), []byte(strings.Join(lines, "\n")+"\n"), 0o600)
		}
		if err != nil && !errors.Is(err, kerr.UnknownTopicOrPartition) {
			return err
		}
	}
	return nil
}

// Lines returns a topic's committed messages, by partition.
func (c *Cluster) Lines(ctx context.Context, topic string) (lines []string, err error) {
	var messages []*kgo.Record
	err = c.Each(ctx, topic, 0, func(r *kgo.Record) { messages = append(messages, r) })
	slices.SortStableFunc(messages, func(a, b *kgo.Record) int { return cmp.Compare(a.Partition, b.Partition) })
	for _, r := range messages {
		parts := []string{strconv.Itoa(int(r.Partition)), spell(r.Key), spell(r.Value)}
		for _, h := range r.Headers {
			parts = append(parts, h.Key+"="+spell(h.Value))
		}
		slices.Sort(parts[3:])
		lines = append(lines, strings.Join(parts, "|"))
	}
	return lines, err
}

func spell(data []byte) string {
	if data == nil {
		return null
	}
	var text []byte
	for _, b := range data {
		if b < ' ' || b > '~' || b == '%' || b == '|' {
			text = fmt.Appendf(text, "%%%02X", b)
		} else {
			text = append(text, b)
		}
	}
	return string(text)
}

func parseLine(line string) (*kgo.Record, error) {
	parts := strings.Split(line, "|")
	if len(parts) < 3 {
		return nil, errors.New("it needs a partition, a key and a value")
	}
	partition, err := strconv.ParseInt(parts[0], 10, 32)
	bytes := func(text string) []byte {
		if text == null {
			return nil
		}
		text, bad := url.PathUnescape(text)
		err = errors.Join(err, bad)
		return append([]byte{}, text...)
	}
	r := &kgo.Record{Partition: int32(partition), Key: bytes(parts[1]), Value: bytes(parts[2])}
	for _, header := range parts[3:] {
		name, value, _ := strings.Cut(header, "=")
		r.Headers = append(r.Headers, kgo.RecordHeader{Key: name, Value: bytes(value)})
	}
	return r, err
}
