package packing

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component"
)

const (
	countAttr      = "merge.count"
	ageAttr        = "merge.bin.age"
	reasonAttr     = "merge.reason"
	mergedUUIDAttr = "merge.uuid"
)

// format is one way of joining contents.
type format struct {
	extension string
	// mimeType is "" if the result has the type of its members.
	mimeType string
	write    func(out component.ContentWriter, members *members) error
}

// merger makes one FlowFile of a bin.
type merger struct {
	format                    format
	keepUnique                bool
	merged, original, failure *component.Relationship
	lastName                  int64
}

func (m *merger) merge(b *bin, now time.Time) error {
	if err := b.checkFragments(); err != nil {
		return b.Fail(err)
	}
	var uuid string
	build := func(merged component.FlowFile) (*component.Relationship, error) {
		if merged.Session().Connected(m.original) {
			uuid = merged.UUID()
		}
		merged.Set(reasonAttr, b.reason)
		merged.Set(ageAttr, strconv.FormatInt(now.Sub(b.started).Milliseconds(), 10))
		return m.build(b, merged)
	}
	return b.Merge(build, func(member, _ component.FlowFile) *component.Relationship {
		if uuid != "" {
			member.Set(mergedUUIDAttr, uuid)
		}
		return m.original
	})
}

func (m *merger) build(b *bin, merged component.FlowFile) (*component.Relationship, error) {
	all := &members{bin: b, failure: m.failure}
	if m.keepUnique {
		all.attributes = map[string]*string{}
	}
	if err := m.format.write(merged.Write(), all); err != nil {
		return nil, err
	}
	if all.merged == 0 {
		return nil, all.lastRefusal
	}

	if m.format.mimeType != "" {
		merged.Set(mimeTypeAttr, m.format.mimeType)
	} else if _, shared := merged.Attr(mimeTypeAttr); !shared {
		merged.Set(mimeTypeAttr, "application/octet-stream")
	}
	merged.Set(countAttr, strconv.Itoa(all.merged))
	if m.format.mimeType != avroMIMEType {
		if !all.named {
			m.lastName = max(m.lastName+1, time.Now().UnixNano())
			all.name = strconv.FormatInt(m.lastName, 10)
		}
		merged.Set(filenameAttr, all.name+m.format.extension)
	}
	for name, value := range all.attributes {
		if _, has := merged.Attr(name); value != nil && !has {
			merged.Set(name, *value)
		}
	}
	return m.merged, nil
}

// members is a bin as a format sees it. In the format's one pass it also gathers
// what the merged FlowFile's attributes need.
type members struct {
	bin     *bin
	failure *component.Relationship

	merged      int // so far
	lastRefusal error
	name        string
	named       bool
	// attributes has every name so far, with nil where values differ.
	attributes map[string]*string
}

// refusal is the error with which a format leaves out a member of which it has written nothing.
type refusal struct{ error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

func (m *members) each(write func(member component.FlowFile) error) error {
	return m.bin.Each(func(member component.FlowFile) error {
		if err := write(member); err != nil {
			return m.leaveOut(member, err)
		}
		if m.merged++; m.bin.Len() == 1 {
			m.name, m.named = member.Attr(filenameAttr)
		} else if m.merged == 1 {
			m.name, m.named = member.Attr(fragment.OriginalName)
		}
		if m.attributes == nil {
			return nil
		}
		return m.gather(member)
	})
}

func (m *members) leaveOut(member component.FlowFile, err error) error {
	if _, ok := errors.AsType[refusal](err); !ok {
		return fmt.Errorf("merging %q: %w", member.Get(filenameAttr), err)
	}
	m.lastRefusal = err
	copied := member.Session().Clone(member)
	copied.Set(component.FailureReason, "left out of the merge: "+err.Error())
	return member.Session().Transfer(copied, m.failure)
}

func (m *members) gather(member component.FlowFile) error {
	for name, value := range member.All() {
		if earlier, seen := m.attributes[name]; !seen {
			m.attributes[strings.Clone(name)] = new(strings.Clone(value))
		} else if earlier != nil && *earlier != value {
			m.attributes[name] = nil
		}
	}
	if len(m.attributes) > component.MaxAttributes {
		return fmt.Errorf("the FlowFiles have more than %d different attributes", component.MaxAttributes)
	}
	return nil
}
