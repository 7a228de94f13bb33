// Package identify has the processor that tells what kind of content a FlowFile has.
package identify

import (
	"cmp"
	"context"
	"io"
	"strings"
	"sync"

	"runnel.example/runnel/catalog/identify/internal/mimeinfo"
	"runnel.example/runnel/catalog/internal/resource"
	"runnel.example/runnel/component"
)

// All lists the family's types.
var All = []*component.Type{MimeType}

// MimeType sets mime.type from the content and the filename.
var MimeType = component.Transform("org.apache.nifi.processors.standard.IdentifyMimeType",
	"Sets mime.type and mime.extension from the start of the content, with the help of the filename.", declareMimeType)

const (
	preset  = "Preset"
	replace = "Replace"
	merge   = "Merge"

	strategyName = "Config Strategy"
	customName   = "Custom MIME Configuration"
)

const details = `It knows over 200 common types: archives, compression, documents, images, audio, video, fonts, programs, data files such as Avro, Parquet and ORC, FlowFile packages, certificates, mail and text. Their names and extensions are those that NiFi reports. A rarer type gives application/octet-stream or text/plain, or its container's type, such as application/zip. Add it with a custom configuration.

It looks at the first 64 KB. The content decides, and the filename only narrows the result: text named a.csv is text/csv, but a PNG image named a.csv is image/png. JSON and CSV have no signature, so without such a name they are text/plain.

**mime.charset** is a guess from the same bytes. A byte order mark decides. Otherwise it is UTF-8 if the text is valid in that and not all ASCII. ASCII and Western text is ISO-8859-1, or windows-1252 if it has carriage returns or that set's own characters. Older character sets of other scripts are not told apart, and the attribute is then left as it is.

**A custom configuration** is in Apache Tika's form, with glob, magic, root-XML, alias and sub-class-of. It is read when the processor starts. With Merge, its globs come before the built-in ones, and a priority above 70 beats every built-in signature.

` + "```xml" + `
<mime-info>
  <mime-type type="application/x-orders">
    <magic priority="60"><match type="string" offset="0" value="ORDERS/"/></magic>
    <glob pattern="*.orders"/>
  </mime-type>
</mime-info>
` + "```"

var (
	configurations = resource.Kind(func(value string) bool { return strings.Contains(value, "<") })
	samples        = sync.Pool{New: func() any { return new([mimeinfo.SampleSize]byte) }}
)

func declareMimeType(s *component.Spec) component.TransformFunc {
	s.Tags("mime", "mime.type", "identify", "detect", "file type", "charset")
	s.FreeOfEffects()
	s.Details(details)
	s.Migrate(migrate)
	byName := component.Prop(s, "Use Filename In Detection", component.Bool, "Whether the filename may narrow what the content shows.").
		Default("true").Formerly("use-filename-in-detection")
	strategy := component.Prop(s, strategyName, component.Choices(
		component.Choice{Value: preset, Doc: "The built-in types."},
		component.Choice{Value: replace, Doc: "Only the custom types."},
		component.Choice{Value: merge, Doc: "The custom types and the built-in ones."},
	), "Which types are known.").Default(preset).Formerly("config-strategy")
	custom := component.Prop(s, customName, configurations, "The custom types in Tika's XML: as text, or the path or URL of a file.").
		When(strategy, replace, merge)
	success := s.Relationship("success", "Every FlowFile.")
	typeAttr := s.Writes("mime.type", "The media type, or `application/octet-stream` if none fits.")
	extensionAttr := s.Writes("mime.extension", "The type's usual extension, such as `.png`. It is empty if there is none.")
	charsetAttr := s.Writes("mime.charset", "For a text/ type: the likely character set.")

	load := func(ctx context.Context, withPreset bool) (*mimeinfo.Table, error) {
		text, err := custom.Get().Read(ctx)
		if err == nil {
			var table *mimeinfo.Table
			if table, err = mimeinfo.Load(cmp.Or(text, " "), withPreset); err == nil { // an empty file is a mistake
				return table, nil
			}
		}
		return nil, custom.Invalidf("%v", err)
	}
	s.Validate(func() (err error) {
		if custom.IsSet() && !custom.Get().Remote() {
			_, err = load(context.Background(), false)
		}
		return err
	})
	var table *mimeinfo.Table
	s.OnStart(func(ctx context.Context) (err error) {
		switch {
		case !custom.IsSet():
			table, err = mimeinfo.Preset()
		case s.Previewed() && !custom.Get().Inline():
			err = custom.Invalidf("a preview reads no files; try the configuration as text")
		default:
			table, err = load(ctx, strategy.Get() == merge)
		}
		return err
	})
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		buffer := samples.Get().(*[mimeinfo.SampleSize]byte)
		defer samples.Put(buffer)
		start := buffer[:min(f.Size(), mimeinfo.SampleSize)]
		if _, err := io.ReadFull(f.Open(), start); err != nil {
			return nil, err
		}
		var filename string
		if byName.Get() {
			filename = f.Get("filename")
		}
		mediaType := table.Detect(start, filename)
		f.Set(typeAttr, mediaType)
		f.Set(extensionAttr, table.Extension(mediaType))
		if strings.HasPrefix(mediaType, "text/") {
			if charset := mimeinfo.Charset(start); charset != "" {
				f.Set(charsetAttr, charset)
			}
		}
		return success, nil
	}
}

// migrate joins the two properties that once held a configuration, which then replaced the built-in types.
func migrate(properties map[string]string) {
	if old := cmp.Or(properties["config-file"], properties["config-body"]); old != "" {
		properties[customName], properties[strategyName] = old, cmp.Or(properties[strategyName], replace)
	}
	delete(properties, "config-file")
	delete(properties, "config-body")
}
