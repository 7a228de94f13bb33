package recordio

import (
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javatime"
	"runnel.example/runnel/record"
)

// DatePattern is the kind of a property that holds a pattern of Java's DateTimeFormatter.
var DatePattern = component.NewKind("date pattern", javatime.Compile)

// Formats is the properties that say how dates, times and timestamps are spelled.
type Formats struct {
	date, time, timestamp *component.Property[*javatime.Pattern]
}

// DeclareFormats declares Date Format, Time Format and Timestamp Format.
func DeclareFormats(s *component.Spec) *Formats {
	declare := func(name, what, example string) *component.Property[*javatime.Pattern] {
		doc := "The pattern of " + what + ", such as " + example + ". With none, they are milliseconds since 1970 began."
		return component.Prop(s, name, DatePattern, doc).Optional()
	}
	return &Formats{
		declare("Date Format", "dates", "yyyy-MM-dd"),
		declare("Time Format", "times", "HH:mm:ss"),
		declare("Timestamp Format", "timestamps", "yyyy-MM-dd HH:mm:ss"),
	}
}

// Get returns the patterns that are set.
func (f *Formats) Get() record.Formats {
	return record.Formats{Date: f.date.Get(), Time: f.time.Get(), Timestamp: f.timestamp.Get()}
}
