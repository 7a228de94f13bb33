package packing

import (
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/binning"
	"runnel.example/runnel/catalog/internal/flowfilev3"
	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component"
)

// MergeContent gathers FlowFiles in bins and makes one FlowFile of each bin.
var MergeContent = component.Transform("org.apache.nifi.processors.standard.MergeContent",
	"Gathers FlowFiles and merges them into one: end to end, or as an archive, a FlowFile package or an Avro file.", declareMergeContent)

const (
	formatTar    = "TAR"
	formatZip    = "ZIP"
	formatV3     = "FlowFile Stream, v3"
	formatV2     = "FlowFile Stream, v2"
	formatV1     = "FlowFile Tar, v1"
	formatConcat = "Binary Concatenation"
	formatAvro   = "Avro"

	delimitersInFiles = "Filename"
	delimitersAsText  = "Text"
	noDelimiters      = "Do Not Use Delimiters"
)

const mergeContentDetails = `A FlowFile joins the first bin of its group that has room, or starts a new one. A bin is merged for one of these reasons:

| merge.reason | When |
| --- | --- |
| MAX_ENTRIES_THRESHOLD_REACHED | It has the maximum number of entries, or all its fragments. |
| MAX_BYTES_THRESHOLD_REACHED | It has exactly the maximum size. |
| MIN_THRESHOLDS_REACHED | It has both minimums, and no input is waiting or six FlowFiles in a row did not fit. |
| BIN_TERMINATION_SIGNAL | The Bin Termination Check was true. |
| TIMEOUT | It reached Max Bin Age, or the input of a run until idle has ended. |
| BIN_MANAGER_FULL | It is the oldest, and there are too many bins. |
| UNSET | It is one FlowFile that is larger than the maximum size. |

FlowFiles in bins stay safely queued, do not count towards back pressure, and are kept on disk when there are many. After a restart they are binned again, so ages start afresh.

**Defragment** merges only complete sets. A fragment goes to failure at once if it lacks an identifier or an index, or if its index is taken. A whole set goes to failure if its fragments disagree on the count, or if it times out or is pushed out while incomplete. At the end of a run until idle, an incomplete set stays queued.

**Left out of a merge** are a ZIP entry whose name is taken, a TAR or ZIP entry whose name leads out of the archive, and an Avro file whose schema, codec or metadata differs from the first. A copy of each goes to failure. Any other problem sends the whole bin there.

A ZIP file's list of entries is held in memory while it is written. Avro blocks are copied without being decompressed, so any codec works. A header, footer or demarcator file, and the header of an Avro file, may have 16 MB.`

func declareMergeContent(s *component.Spec) component.TransformFunc {
	s.Tags("merge", "join", "defragment", "tar", "zip", "archive", "avro", "batch")
	s.FreeOfEffects()
	s.Details(mergeContentDetails)
	p := declareMergeProperties(s)
	m := &merger{
		merged:   s.Relationship("merged", "The merged FlowFiles."),
		original: s.Relationship("original", "The FlowFiles of each merged bin."),
		failure:  s.Failure("failure", "FlowFiles that could not be merged."),
	}
	s.Reads(fragment.ID, "For Defragment: what the fragments of one whole share.")
	s.Reads(fragment.Index, "For Defragment: the fragment's place, a whole number from 0 up.")
	s.Reads(fragment.Count, "For Defragment: how many fragments there are. At least one of them must say.")
	s.Reads(fragment.OriginalName, "On the first FlowFile of a bin: the filename to give the merged one.")
	s.Reads(permissionsAttr, "For TAR: the entry's permissions in octal, such as 640. The default is 644.")
	s.Writes(filenameAttr, "That of a bin's only FlowFile, or else segment.original.filename, or else a new number; then .tar, .zip or .pkg. Avro keeps a name that all share.")
	s.Writes(mimeTypeAttr, "The type of the format. Concatenation keeps a type that all share.")
	s.Writes(binning.CountAttr, "How many FlowFiles were merged.")
	s.Writes(binning.AgeAttr, "How many milliseconds the bin waited.")
	s.Writes(binning.UUIDAttr, "On originals: the uuid of the merged FlowFile.")
	s.Writes(reasonAttr, "Why the bin was merged.")

	s.Validate(p.validate)
	bins := binning.NewSet[struct{}](s.NewBin)
	s.OnStart(func(context.Context) error {
		if s.Previewed() && p.delimiters.Get() == delimitersInFiles {
			return p.delimiters.Invalidf("a preview reads no files; try the delimiters as text")
		}
		bins.Limits, m.format, m.attributes = p.limits(), p.newFormat(), p.attributes.Get()
		return nil
	})
	s.AfterBatch(func(_ context.Context, tick component.Tick) (time.Time, error) { return bins.MergeDue(tick, m.merge) })
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		if bins.Whole {
			_, route, err := bins.AddFragment(f, true)
			return route, err
		}
		key, termination, err := p.classify(f)
		if err != nil {
			return nil, err
		}
		return bins.Pack(f, key, termination), nil
	}
}

type mergeProperties struct {
	strategy, format, attributes, metadata, insertion, delimiters *component.Property[string]
	correlation, terminates, header, footer, demarcator, tarTime  *component.Expression[string]

	minEntries, maxEntries, maxBins, level *component.Property[int]
	minSize, maxSize                       *component.Property[int64]
	maxAge                                 *component.Property[time.Duration]
	keepPath                               *component.Property[bool]
}

func declareMergeProperties(s *component.Spec) *mergeProperties {
	p := &mergeProperties{}
	p.strategy = binning.DeclareStrategy(s)
	p.format = component.Prop(s, "Merge Format", component.Choices(
		component.Choice{Value: formatTar, Doc: "A tar file with an entry for each FlowFile."},
		component.Choice{Value: formatZip, Doc: "A zip file with an entry for each FlowFile."},
		component.Choice{Value: formatV3, Doc: "A package that keeps each FlowFile's attributes."},
		component.Choice{Value: formatV2, Doc: "An older form of that package."},
		component.Choice{Value: formatV1, Doc: "The oldest form. It holds one FlowFile, so each is packaged alone."},
		component.Choice{Value: formatConcat, Doc: "The contents, end to end."},
		component.Choice{Value: formatAvro, Doc: "One Avro file with the records of all."},
	), "How the contents are joined.").Default(formatConcat)
	p.attributes = binning.DeclareAttributeStrategy(s)
	p.correlation = component.Expr(s, "Correlation Attribute Name", component.String,
		"The name of an attribute. Only FlowFiles with the same value of it share a bin.").Optional().When(p.strategy, binning.BinPacking)
	p.metadata = component.Prop(s, "Metadata Strategy", component.Choices(
		component.Choice{Value: firstMetadata, Doc: "Keeps that of the first file, and merges all."},
		component.Choice{Value: commonMetadata, Doc: "Keeps that of the first file, and leaves out files that give one of its keys another value."},
		component.Choice{Value: ignoreMetadata, Doc: "Keeps none, and merges all."},
		component.Choice{Value: sameMetadata, Doc: "Keeps that of the first file, and leaves out files that have any other key or value."},
	), "What becomes of the custom metadata of Avro files.").Default(sameMetadata).When(p.format, formatAvro).Formerly("mergecontent-metadata-strategy")
	p.minEntries = component.Prop(s, "Minimum Number of Entries", component.PositiveInt,
		"A bin waits until it has this many FlowFiles.").Default("1").When(p.strategy, binning.BinPacking)
	p.maxEntries = component.Prop(s, "Maximum Number of Entries", component.PositiveInt,
		"The most FlowFiles in a bin.").Default("1000").When(p.strategy, binning.BinPacking)
	p.minSize = component.Prop(s, "Minimum Group Size", component.DataSize,
		"A bin waits until it has this much content.").Default("0 B").When(p.strategy, binning.BinPacking)
	p.maxSize = component.Prop(s, "Maximum Group Size", component.DataSize,
		"The most content in a bin. A larger FlowFile is merged alone.").Optional().When(p.strategy, binning.BinPacking)
	p.terminates = component.Expr(s, "Bin Termination Check", component.String,
		"A boolean expression. A FlowFile for which it is true ends its group's bin, whatever the minimums.").Optional().When(p.strategy, binning.BinPacking)
	p.insertion = component.Prop(s, "FlowFile Insertion Strategy", component.Choices(
		component.Choice{Value: binning.LastInBin, Doc: "Last in the bin that it ends."},
		component.Choice{Value: binning.FirstInNewBin, Doc: "First in the next bin."},
		component.Choice{Value: binning.Isolated, Doc: "In a bin of its own."},
	), "Where the FlowFile that ends a bin goes.").Default(binning.LastInBin).When(p.terminates)
	p.maxAge = component.Prop(s, "Max Bin Age", component.Duration, "How long a bin may wait to be filled. At least 1 second.").Optional()
	p.maxBins = component.Prop(s, "Maximum Number of Bins", component.PositiveInt,
		"How many bins may be waiting. Beyond that, the oldest is merged as it is.").Default("5").Formerly("Maximum number of Bins")
	p.delimiters = component.Prop(s, "Delimiter Strategy", component.Choices(
		component.Choice{Value: delimitersInFiles, Doc: "They are paths of files, which are read for each merge."},
		component.Choice{Value: delimitersAsText, Doc: "They are the text itself, written as UTF-8."},
		component.Choice{Value: noDelimiters, Doc: "There are none."},
	), "What Header, Footer and Demarcator mean.").Default(noDelimiters).When(p.format, formatConcat)
	delimiter := func(name, doc string) *component.Expression[string] {
		return component.Expr(s, name, component.String, doc+" Expressions see the first FlowFile of the bin.").Optional().
			When(p.delimiters, delimitersInFiles, delimitersAsText).When(p.format, formatConcat).Formerly(name + " File")
	}
	p.header = delimiter("Header", "What goes before the first content.")
	p.footer = delimiter("Footer", "What goes after the last content.")
	p.demarcator = delimiter("Demarcator", "What goes between two contents.")
	p.level = component.Prop(s, "Compression Level", compressionLevels, "From 0, no compression, to 9, the smallest and slowest.").
		Default("1").When(p.format, formatZip)
	p.keepPath = component.Prop(s, "Keep Path", component.Bool, "Whether an entry's name starts with the path attribute.").
		Default("false").When(p.format, formatTar, formatZip)
	p.tarTime = component.Expr(s, "Tar Modified Time", component.String,
		"An entry's time, such as 2024-05-06T07:08:09Z. Anything that is not such a time gives the present.").
		Default("${file.lastModifiedTime}").Optional().When(p.format, formatTar)
	return p
}

func (p *mergeProperties) validate() error {
	var problems []error
	if p.minEntries.Get() > p.maxEntries.Get() {
		problems = append(problems, p.minEntries.Invalidf("is more than the %s", p.maxEntries.Name()))
	}
	if p.maxSize.IsSet() && p.minSize.Get() > p.maxSize.Get() {
		problems = append(problems, p.minSize.Invalidf("is more than the %s", p.maxSize.Name()))
	}
	if age := p.maxAge.Get(); p.maxAge.IsSet() && (age < time.Second || age > math.MaxInt32*time.Second) {
		problems = append(problems, p.maxAge.Invalidf("must be from 1 second to 68 years"))
	}
	if p.terminates.IsSet() && !p.terminates.Compiled().IsBoolean() {
		problems = append(problems, p.terminates.Invalidf("must be one expression that is true or false"))
	}
	if name, fixed := p.correlation.Literal(); fixed && p.correlation.IsSet() && strings.TrimSpace(name) == "" {
		problems = append(problems, p.correlation.Invalidf("must not be blank"))
	}
	for _, delimiter := range []*component.Expression[string]{p.header, p.footer, p.demarcator} {
		switch text, fixed := delimiter.Literal(); {
		case !fixed || !delimiter.IsSet():
		case text == "":
			problems = append(problems, delimiter.Invalidf("must not be empty"))
		case p.delimiters.Get() == delimitersInFiles:
			if err := checkDelimiterFile(text); err != nil {
				problems = append(problems, delimiter.Invalidf("%v", err))
			}
		}
	}
	return errors.Join(problems...)
}

func (p *mergeProperties) limits() binning.Limits {
	defragment := p.strategy.Get() == binning.Defragment
	l := binning.Limits{
		Whole: defragment, OutlastFlush: defragment, MaxBins: p.maxBins.Get(), MaxAge: p.maxAge.Get(),
		MinEntries: int64(p.minEntries.Get()), MaxEntries: int64(p.maxEntries.Get()), MinSize: p.minSize.Get(), MaxSize: math.MaxInt64,
	}
	if p.maxSize.IsSet() {
		l.MaxSize = p.maxSize.Get()
	}
	if p.format.Get() == formatV1 {
		l.MaxEntries = 1
	}
	return l
}

// classify returns a FlowFile's group and, if it ends a bin, where it goes itself.
func (p *mergeProperties) classify(f component.FlowFile) (key binning.Group, termination string, err error) {
	if p.correlation.IsSet() {
		name, err := p.correlation.Eval(f)
		if err != nil {
			return key, "", err
		}
		key.Value, key.Present = f.Attr(name)
	}
	answer, err := p.terminates.Eval(f)
	if answer == "true" {
		termination = p.insertion.Get()
	}
	return key, termination, err
}

func (p *mergeProperties) newFormat() format {
	switch p.format.Get() {
	case formatTar:
		return format{".tar", "application/tar", tarFormat{p.keepPath.Get(), p.tarTime}.write}
	case formatZip:
		return format{".zip", "application/zip", (&zipFormat{keepPath: p.keepPath.Get(), level: p.level.Get()}).write}
	case formatV3:
		return packageFormat(flowfilev3.V3)
	case formatV2:
		return packageFormat(flowfilev3.V2)
	case formatV1:
		return packageFormat(flowfilev3.V1)
	case formatAvro:
		return format{"", avroMIMEType, avroFormat{p.metadata.Get()}.write}
	}
	return format{write: concatenation{p.header, p.footer, p.demarcator, p.delimiters.Get() == delimitersInFiles}.write}
}
