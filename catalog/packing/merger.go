package packing

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"runnel.example/runnel/catalog/internal/binning"
	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component"
)

const reasonAttr = "merge.reason"

type bin = binning.Bin[struct{}]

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
	attributes                string
	merged, original, failure *component.Relationship
	lastName                  int64
}

func (m *merger) merge(b *bin, now time.Time) error {
	return b.Complete(now, m.original, func(merged component.FlowFile) (*component.Relationship, error) {
		merged.Set(reasonAttr, string(b.Reason))
		return m.build(b, merged)
	})
}

func (m *merger) build(b *bin, merged component.FlowFile) (*component.Relationship, error) {
	all := &members{bin: b, failure: m.failure, attributes: binning.UniqueFor(m.attributes)}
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
	merged.Set(binning.CountAttr, strconv.Itoa(all.merged))
	if m.format.mimeType != avroMIMEType {
		if !all.named {
			m.lastName = max(m.lastName+1, time.Now().UnixNano())
			all.name = strconv.FormatInt(m.lastName, 10)
		}
		merged.Set(filenameAttr, all.name+m.format.extension)
	}
	all.attributes.SetOn(merged)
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
	attributes  binning.Unique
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
		return m.attributes.Add(member)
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
