// Package flowfile is the stored form of a FlowFile, and its encoding.
package flowfile

import (
	"iter"

	"runnel.example/runnel/internal/store/attr"
)

// The attributes that every FlowFile has. They are stored only once set.
const (
	UUIDAttr     = "uuid"
	FilenameAttr = "filename"
	PathAttr     = "path"

	defaultPath = "./"
)

// Claim is a range of a content file. Empty content has the zero Claim.
type Claim struct {
	File           uint64
	Offset, Length int64
}

// Slice returns a range of the claim.
func (c Claim) Slice(offset, length int64) Claim {
	if length == 0 {
		return Claim{}
	}
	return Claim{File: c.File, Offset: c.Offset + offset, Length: length}
}

// FlowFile is a FlowFile as of its last commit. Whoever took it from its queue
// owns it, and only a commit changes it. Times are Unix nanoseconds.
type FlowFile struct {
	// ID is unique in a data folder. With Epoch, it gives the uuid.
	ID, Epoch uint64
	Attrs     attr.Set
	Content   Claim

	Entered, LineageStart, Queued int64
	// Seq is the journal position of the commit that queued it.
	Seq uint64
	// Rank is the end of its penalty or, in a bin, its place among the members.
	Rank int64
	// LoggedIn is the last journal segment known to hold its whole state. It is
	// not stored.
	LoggedIn uint64
}

// UUID returns the FlowFile's uuid.
func (f *FlowFile) UUID() string { return UUID(f.Epoch, f.ID) }

// Attr returns an attribute, the three that every FlowFile has included.
func (f *FlowFile) Attr(name string) (string, bool) {
	if name == UUIDAttr {
		return f.UUID(), true
	}
	if value, ok := f.Attrs.Get(name); ok {
		return value, true
	}
	switch name {
	case FilenameAttr:
		return f.UUID(), true
	case PathAttr:
		return defaultPath, true
	}
	return "", false
}

// All yields the attributes, the three that every FlowFile has included.
func (f *FlowFile) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		var named, placed bool
		for name, value := range f.Attrs.All() {
			named, placed = named || name == FilenameAttr, placed || name == PathAttr
			if !yield(name, value) {
				return
			}
		}
		uuid := f.UUID()
		_ = yield(UUIDAttr, uuid) && (named || yield(FilenameAttr, uuid)) && (placed || yield(PathAttr, defaultPath))
	}
}
