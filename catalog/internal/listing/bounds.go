package listing

import (
	"fmt"
	"time"

	"runnel.example/runnel/component"
)

// Bounds is the properties that choose files by age and size.
type Bounds struct {
	minAge, maxAge   *component.Property[time.Duration]
	minSize, maxSize *component.Property[int64]
}

// DeclareBounds declares them.
func DeclareBounds(s *component.Spec) (b Bounds) {
	const leastMaxAge = 100 * time.Millisecond
	maxAge := component.Convert(component.Duration, func(age time.Duration) (time.Duration, error) {
		if age < leastMaxAge {
			return 0, fmt.Errorf("must be at least %v", leastMaxAge)
		}
		return age, nil
	})
	b.minAge = component.Prop(s, "Minimum File Age", component.Duration, "Files modified more recently than this wait.").Default("0 sec")
	b.maxAge = component.Prop(s, "Maximum File Age", maxAge, "Files modified longer ago than this are passed over.").Optional()
	b.minSize = component.Prop(s, "Minimum File Size", component.DataSize, "Smaller files are passed over.").Default("0 B")
	b.maxSize = component.Prop(s, "Maximum File Size", component.DataSize, "Larger files are passed over.").Optional()
	return b
}

// Admit reports whether a file is within them. Its time is in nanoseconds.
func (b *Bounds) Admit(modified, size int64) bool {
	age := time.Since(time.Unix(0, modified))
	return size >= b.minSize.Get() && (!b.maxSize.IsSet() || size <= b.maxSize.Get()) &&
		age >= b.minAge.Get() && (!b.maxAge.IsSet() || age <= b.maxAge.Get())
}

// Settings is their part of a listing's settings.
func (b *Bounds) Settings() string {
	return fmt.Sprintf("age=%v..%v size=%d..%d", b.minAge.Get(), b.maxAge.Get(), b.minSize.Get(), b.maxSize.Get())
}
