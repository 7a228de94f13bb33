package kafka

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javaregex"
)

// The attributes that only ConsumeKafka knows.
const (
	topicAttribute       = "kafka.topic"
	partitionAttribute   = "kafka.partition"
	offsetAttribute      = "kafka.offset"
	maxOffsetAttribute   = "kafka.max.offset"
	timestampAttribute   = "kafka.timestamp"
	countAttribute       = "kafka.count"
	headerCountAttribute = "kafka.header.count"
	committedAttribute   = "kafka.consumer.offsets.committed"
)

func declareLabels(s *component.Spec) {
	s.Writes(topicAttribute, "The topic.")
	s.Writes(partitionAttribute, "The partition.")
	s.Writes(offsetAttribute, "The offset of the first message.")
	s.Writes(maxOffsetAttribute, "The offset of the last message, with the strategies DEMARCATOR and RECORD.")
	s.Writes(countAttribute, "With those strategies, the number of messages or records.")
	s.Writes(timestampAttribute, "The time of the first message, or of the earliest record, in milliseconds since 1970.")
	s.Writes(keyAttribute, "The key, if the FlowFile's messages have one and are not parted from it.")
	s.Writes(headerCountAttribute, "The number of a message's headers, except on a FlowFile of records.")
	s.Writes(tombstoneAttribute, "true if the message has no value at all.")
	s.Writes(committedAttribute, "The value of Commit Offsets.")
}

// labels turns what a message has besides its value into attributes.
type labels struct {
	pattern                     *component.Property[*javaregex.Regexp]
	format, prefix, keyEncoding *component.Property[string]
	charset                     *component.Property[*charset.Charset]
	commits                     *component.Property[bool]

	selected nameFilter
}

type attributeSetter interface{ Set(name, value string) }

// origin sets what every FlowFile has.
func (l *labels) origin(to attributeSetter, r *kgo.Record) {
	to.Set(topicAttribute, r.Topic)
	to.Set(partitionAttribute, strconv.Itoa(int(r.Partition)))
	to.Set(offsetAttribute, strconv.FormatInt(r.Offset, 10))
	to.Set(timestampAttribute, strconv.FormatInt(r.Timestamp.UnixMilli(), 10))
	to.Set(committedAttribute, strconv.FormatBool(l.commits.Get()))
}

// all sets the attributes of one message.
func (l *labels) all(to attributeSetter, r *kgo.Record, withKey bool) error {
	l.origin(to, r)
	to.Set(headerCountAttribute, strconv.Itoa(len(r.Headers)))
	if key, ok := l.key(r); ok && withKey {
		to.Set(keyAttribute, key)
	}
	return l.headers(to, r)
}

// key keeps bytes that are not UTF-8 as they are, so that the key can be published again.
func (l *labels) key(r *kgo.Record) (string, bool) {
	switch {
	case r.Key == nil || l.keyEncoding.Get() == keyNotAdded:
		return "", false
	case l.keyEncoding.Get() == keyAsHex:
		return hex.EncodeToString(r.Key), true
	}
	return string(r.Key), true
}

func (l *labels) headers(to attributeSetter, r *kgo.Record) error {
	chosen, err := l.chosen(r)
	for _, h := range chosen {
		to.Set(l.prefix.Get()+h.Key, l.text(h.Value))
	}
	return err
}

// chosen returns the headers that become attributes.
func (l *labels) chosen(r *kgo.Record) (chosen []kgo.RecordHeader, err error) {
	if !l.pattern.IsSet() {
		return nil, nil
	}
	for _, h := range r.Headers {
		if ok, err := l.selected.matches(l.pattern.Get(), h.Key); err != nil {
			return nil, err
		} else if ok {
			chosen = append(chosen, h)
		}
	}
	return chosen, nil
}

// text spells a header's value. One that is not in the character set keeps its bytes.
func (l *labels) text(value []byte) string {
	if l.format.Get() == keyAsHex {
		return hex.EncodeToString(value)
	}
	if decoded, err := l.charset.Get().Decode(value); err == nil {
		value = decoded
	}
	return string(value)
}

// nameFilter remembers what one pattern makes of names, since the same few come again and again.
type nameFilter map[string]bool

func (known *nameFilter) matches(pattern *javaregex.Regexp, name string) (bool, error) {
	const mostNames = 1024
	if ok, seen := (*known)[name]; seen {
		return ok, nil
	}
	ok, err := pattern.Matches(name)
	if err != nil {
		return false, err
	}
	if *known == nil || len(*known) >= mostNames {
		*known = nameFilter{}
	}
	(*known)[strings.Clone(name)] = ok
	return ok, nil
}
