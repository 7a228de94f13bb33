// Package record is the model of structured data that every reader, writer and
// record processor shares.
//
// A [Reader] gives batches of [Record]s, and a [Writer] takes them. A record is a
// [Schema] and one [Value] for each of its fields, so a field is reached by its index,
// with no map and no boxing.
//
// # Ownership
//
// Types and schemas are immutable, and are shared freely. A reader reuses its batch,
// and the records, arrays and maps in it, at its next call; until then the caller may
// edit them. Strings are never reused, but one may keep a whole buffer of input alive.
// [Record.Clone] and [Value.Clone] make a copy that can be kept.
//
// # Exactness
//
// A value knows its own kind, which after an edit need not be that of its field. A
// writer converts it, through an [Aligner]. A conversion keeps the value or fails: only
// one to a floating-point type rounds, and only one to a date or a time drops a part.
package record
