package files

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/expression/javaregex"
)

// TailFile follows logs as they grow and roll over.
var TailFile = component.Source(nifiPackage+"TailFile",
	"Follows one or more text files, and makes FlowFiles of the lines that are added, also across rotation.", tailFile)

const tailFileDetails = `Each run makes one FlowFile of a file's new whole lines, or several beyond 256 MB. A line ends at LF, CR or CRLF, and
bytes pass unchanged. A last line with no end, or with only a CR, waits for more bytes or for the file to roll over.
The position commits with the FlowFile, so a restart or a crash repeats and misses nothing.

A file is recognised by its inode and by checksums of the first and the last 4 KB that were read, never by its name or time.

| What happens | What TailFile does |
| --- | --- |
| The file is touched, or replaced by a longer version of itself | Goes on where it was |
| It is renamed, and a new one made | Reads the rest of the old one, with lines that its writer still adds, and then the new one |
| It is copied and truncated | Reads the rest from the copy, which Rolling Filename Pattern must match. A gap of NULs at the start is left out. |
| It rolls over several times between runs, or while Runnel is down | Reads each file that the pattern matches, oldest first |
| A rolled file is compressed | Reads what is new in a ` + "`.gz`" + ` file, through a scratch file of up to 64 GB. Other formats are reported and passed over. |
| It is deleted or moved away while the processor runs | Reads the rest, since it holds the file open |

Set Rolling Filename Pattern for any log that rotates. Copying and truncating itself loses what is written between its two
steps, unless a run falls there too; renaming loses nothing. A new file that starts with exactly the bytes already read from
the one that it replaces cannot always be told from it. Each tailed file is kept open, up to half as many as the process may open.

Tested with logrotate 3.21 (` + "`create`, `copytruncate` and `compress`" + `) under a fast writer, while Runnel was killed again and again.`

const (
	singleFile    = "Single file"
	multipleFiles = "Multiple files"

	beginningOfTime = "Beginning of Time"
	beginningOfFile = "Beginning of File"
	currentTime     = "Current Time"
)

// tailer is a running TailFile. A log, in its terms, is the path that is tailed;
// over time many files stand there. A pass has three steps: survey finds the files,
// match pairs them with the cursors in the state, and read emits what is new.
type tailer struct {
	spec                              *component.Spec
	mode, files, base, start, scope   *component.Property[string]
	rolling                           *component.Property[*rollingPattern]
	postRollover, lookupEvery, maxAge *component.Property[time.Duration]
	recursive, rereadOnNUL            *component.Property[bool]
	lineStart                         *component.Property[*javaregex.Regexp]
	bufferSize, maxMessage            *component.Property[int64]
	success                           *component.Relationship

	// What Files to Tail means, by the mode:
	path    string
	pattern *javaregex.Regexp

	ledger ledger
	finder
	// served is the last active file that was read in a pass that did not get to its end.
	served string
	// damaged holds the compressed files that could not be unpacked, so that each version is tried once.
	damaged  map[version]error
	buffer   []byte
	warnings warnings
}

func tailFile(s *component.Spec) component.SourceFunc {
	t := &tailer{spec: s, damaged: map[version]error{}}
	t.mode = component.Prop(s, "Tailing Mode", component.Choices(
		component.Choice{Value: singleFile, Doc: "Files to Tail is a path. The file need not exist yet."},
		component.Choice{Value: multipleFiles, Doc: "Files to Tail is a regular expression for paths from Base Directory."},
	), "Whether to follow one file or many.").Default(singleFile).Formerly("tail-mode")
	t.files = component.Prop(s, "Files to Tail", component.NonEmpty,
		"The path of the file or, for multiple files, a regular expression that a whole path from Base Directory must match.").
		Environment().Formerly("File to Tail")
	t.rolling = component.Prop(s, "Rolling Filename Pattern", component.NewKind("file name pattern", parseRollingPattern),
		"The names that a file gets in its directory when it rolls over, with `*`, `?`, `[0-9]` and `{a,b}`. "+
			"`${filename}` stands for the tailed file's name without its extension.").Optional()
	t.postRollover = component.Prop(s, "Post-Rollover Tail Period", component.Duration,
		"How long a rolled file must stay unchanged before the new file is read. Lines that come later are still read, but out of order.").
		Default("0 sec").Optional()
	t.base = component.Prop(s, "Base Directory", absolutePath, "Where to look for multiple files.").
		Optional().Environment().Formerly("tail-base-directory")
	t.start = component.Prop(s, "Initial Start Position", component.Choices(
		component.Choice{Value: beginningOfTime, Doc: "Read the rolled files first."},
		component.Choice{Value: beginningOfFile, Doc: "Read all of the file, and none that has rolled over already."},
		component.Choice{Value: currentTime, Doc: "Read only the lines that are finished from now on."},
	), "Where to begin in the files that exist at the first run. Later ones are read from their start.").Default(beginningOfFile)
	t.scope = component.Prop(s, "State Location", component.Choices(
		component.Choice{Value: "Local", Doc: "Each node has its own files, and its own state."},
		component.Choice{Value: "Remote", Doc: "The nodes share the files, and the state."},
	), "Whose files they are.").Default("Local").Formerly("File Location")
	t.recursive = component.Prop(s, "Recursive Lookup", component.Bool, "Whether to look for multiple files in subdirectories too.").
		Default("false").Formerly("tailfile-recursive-lookup")
	t.lookupEvery = component.Prop(s, "Lookup Frequency", component.Duration, "The least time between two searches for multiple files.").
		Default("10 minutes").Optional().Formerly("tailfile-lookup-frequency")
	t.maxAge = component.Prop(s, "Maximum Age", component.Duration,
		"Of multiple files, one that was last written longer ago is not taken up. One that is followed already keeps its position.").
		Default("24 hours").Optional().Formerly("tailfile-maximum-age")
	t.rereadOnNUL = component.Prop(s, "Reread on NUL Encountered", component.Bool,
		"Whether to wait at a line with a NUL byte until it has none. NFS shows NULs for data that has not arrived. A real NUL holds up its file for good.").
		Default("false").Optional().Formerly("reread-on-nul")
	t.lineStart = component.Prop(s, "Line Start Pattern", component.Regex,
		"Matches the start of a message's first line, in UTF-8. The last message waits until another starts or the file rolls over, so that none is divided.").
		Optional().When(t.mode, singleFile)
	t.bufferSize = component.Prop(s, "Preallocated Buffer Size", component.DataSize,
		"How much is read at a time in search of a line's end, between 512 B and 16 MB. All files share one buffer.").
		Default("65536 B").Formerly("pre-allocated-buffer-size")
	t.maxMessage = component.Prop(s, "Max Buffer Size", component.DataSize, "A message of this size no longer waits for the next.").
		Default("64 KB").When(t.lineStart)
	s.Obsolete("tailfile-rolling-strategy")

	t.success = s.Relationship("success", "The new lines.")
	s.Writes("filename", "The file's name with the range of bytes, such as `app.0-120.log`; or the name of the rolled file.")
	s.Writes("mime.type", "`text/plain`")
	s.Writes("tailfile.original.path", "The path that is tailed.")
	s.Stateful("For each file, how far it has been read and the checksums that it is recognised by.", component.Local, component.Cluster)
	s.Tags("tail", "file", "log", "text", "source")
	s.Details(tailFileDetails)
	s.DefaultSchedule("30 sec")
	s.Serial()
	s.Validate(t.validate)
	s.Verify("Find the files", t.verify)
	s.OnStart(t.prepare)
	s.OnStop(t.closeAll)
	return t.pass
}

func (t *tailer) validate() (err error) {
	if t.mode.Get() == singleFile {
		t.path, err = absolute(t.files.Get())
	} else if about, statErr := stat(t.base.Get()); statErr != nil || !about.isDir() {
		return t.base.Invalidf("must be an existing directory when %s is %q", t.mode.Name(), multipleFiles)
	} else {
		t.pattern, err = javaregex.Compile(t.files.Get(), 0)
	}
	if err != nil {
		return t.files.Invalidf("%v", err)
	}
	return nil
}

func (t *tailer) verify(ctx context.Context, _ expression.Attributes) (string, error) {
	var problems []error
	logs, err := t.lookUp(ctx, func(_ string, err error) { problems = append(problems, err) })
	found := 0
	for _, log := range logs {
		if exists(log) {
			_, err := statRegular(log)
			found, problems = found+1, append(problems, err, checkReadable(log))
		}
	}
	return fmt.Sprintf("Files to tail that exist now: %d.", found), errors.Join(append(problems, err)...)
}

func (t *tailer) prepare(context.Context) error {
	t.buffer = make([]byte, min(max(t.bufferSize.Get(), 512), 16<<20))
	t.ledger.scope = component.Local
	if t.scope.Get() == "Remote" {
		t.ledger.scope = component.Cluster
	}
	rolling := ""
	if t.rolling.IsSet() {
		if rolling = t.rolling.Get().text; strings.Contains(rolling, "/") {
			t.spec.Log().Warn("Rolling Filename Pattern has a slash, so it matches nothing: it is for names in the tailed file's directory")
		}
	}
	t.ledger.settings = fmt.Sprintf("%s %q base=%q recursive=%t rolling=%q", t.mode.Get(), t.files.Get(), t.base.Get(), t.recursive.Get(), rolling)
	return nil
}

func (t *tailer) pass(ctx context.Context, out component.Emitter) error {
	const attempts = 5
	t.warnings.NextListing()
	for range attempts {
		err := t.attempt(ctx, out)
		if err != nil {
			// What is in memory may be ahead of the state, or rest on a file that has changed.
			t.ledger.loaded.Store(false)
			t.distrust()
		}
		if !errors.Is(err, errMoved) {
			return err
		}
	}
	return nil // the next pass may fall between two rotations
}

func (t *tailer) attempt(ctx context.Context, out component.Emitter) error {
	if err := t.ledger.load(out); err != nil {
		return err
	}
	v, err := t.survey(ctx)
	if err != nil {
		return err
	}
	if err := t.match(v); err != nil {
		return err
	}
	if err := t.ledger.save(out); err != nil {
		return err
	}
	defer closeHandles(t.takeSpent(v))
	if err := t.read(ctx, out, v); err != nil {
		return err
	}
	t.served = ""
	t.retire(v)
	return t.ledger.save(out)
}

func (t *tailer) warn(path string, err error) { t.warnings.add(t.spec.Log(), path, err) }
