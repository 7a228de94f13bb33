package binning

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/component"
)

// The attributes that mergers set.
const (
	CountAttr = "merge.count"
	AgeAttr   = "merge.bin.age"
	UUIDAttr  = "merge.uuid"
)

// The values of Merge Strategy and of Attribute Strategy.
const (
	BinPacking = "Bin-Packing Algorithm"
	Defragment = "Defragment"

	KeepCommon = "Keep Only Common Attributes"
	KeepUnique = "Keep All Unique Attributes"
)

// DeclareStrategy declares the property Merge Strategy.
func DeclareStrategy(s *component.Spec) *component.Property[string] {
	return component.Prop(s, "Merge Strategy", component.Choices(
		component.Choice{Value: BinPacking, Doc: "Fills bins by count and size."},
		component.Choice{Value: Defragment, Doc: "Puts the pieces of a split together again, by their fragment attributes."},
	), "Which FlowFiles go together.").Default(BinPacking)
}

// DeclareAttributeStrategy declares the property Attribute Strategy.
func DeclareAttributeStrategy(s *component.Spec) *component.Property[string] {
	return component.Prop(s, "Attribute Strategy", component.Choices(
		component.Choice{Value: KeepCommon, Doc: "Those that every FlowFile has, with one value."},
		component.Choice{Value: KeepUnique, Doc: "Those that any FlowFile has, unless two give different values."},
	), "Which attributes the merged FlowFile gets.").Default(KeepCommon)
}

// Complete merges a bin that is due, or fails it if it is not the whole set of fragments that it
// should be. The merged FlowFile gets the bin's age, and the members go to original with its uuid.
func (b *Bin[T]) Complete(now time.Time, original *component.Relationship, build func(merged component.FlowFile) (*component.Relationship, error)) error {
	if err := b.checkFragments(); err != nil {
		return b.Fail(err)
	}
	var uuid string
	return b.Merge(func(merged component.FlowFile) (*component.Relationship, error) {
		if merged.Session().Connected(original) {
			uuid = merged.UUID()
		}
		merged.Set(AgeAttr, strconv.FormatInt(now.Sub(b.Started).Milliseconds(), 10))
		return build(merged)
	}, func(member, _ component.FlowFile) *component.Relationship {
		if uuid != "" {
			member.Set(UUIDAttr, uuid)
		}
		return original
	})
}

// Unique gathers the attributes on which no two FlowFiles disagree. It has every name so far,
// with nil where values differ. A nil Unique gathers nothing.
type Unique map[string]*string

// UniqueFor returns what an Attribute Strategy needs beyond the common attributes, which a merged FlowFile starts with.
func UniqueFor(strategy string) Unique {
	if strategy == KeepUnique {
		return Unique{}
	}
	return nil
}

// Add takes in the attributes of a member.
func (u Unique) Add(member component.FlowFile) error {
	if u == nil {
		return nil
	}
	for name, value := range member.All() {
		if earlier, seen := u[name]; !seen {
			u[strings.Clone(name)] = new(strings.Clone(value))
		} else if earlier != nil && *earlier != value {
			u[name] = nil
		}
	}
	if len(u) > component.MaxAttributes {
		return fmt.Errorf("the FlowFiles have more than %d different attributes", component.MaxAttributes)
	}
	return nil
}

// SetOn gives a merged FlowFile those that it lacks.
func (u Unique) SetOn(merged component.FlowFile) {
	for name, value := range u {
		if _, has := merged.Attr(name); value != nil && !has {
			merged.Set(name, *value)
		}
	}
}
