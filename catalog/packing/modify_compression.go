package packing

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/codec"
	"runnel.example/runnel/component"
)

// ModifyCompression takes the content from one compression format to another.
var ModifyCompression = component.Transform("org.apache.nifi.processors.compress.ModifyCompression",
	"Decompresses the content, compresses it, or does both in one pass.", declareModifyCompression).In("nifi-compress-nar")

const noCompression = "no compression"

func declareModifyCompression(s *component.Spec) component.TransformFunc {
	s.Tags("compress", "decompress", "recompress", "gzip", "zstd", "bzip2", "xz", "snappy", "lz4", "brotli")
	s.FreeOfEffects()
	var names []string
	readable := []string{noCompression, byMIMEType}
	for _, c := range codec.All {
		name := strings.ReplaceAll(c.Name, " ", "-")
		if names = append(names, name); c.Decode != nil {
			readable = append(readable, name)
		}
	}
	s.Details(formatsDoc(names))
	input := component.Prop(s, "Input Compression Strategy", component.OneOf(readable...),
		"The format that the content has, or that mime.type names it.").Default(noCompression)
	output := component.Prop(s, "Output Compression Strategy", component.OneOf(append([]string{noCompression}, names...)...),
		"The format that the content gets.").Default(noCompression)
	level := component.Prop(s, "Output Compression Level", compressionLevels, "Higher is smaller and slower. In gzip and deflate, 0 does not compress.").
		Default("1").When(output, "gzip", "deflate", "xz-lzma2", "zstd", "brotli")
	naming := component.Prop(s, "Output Filename Strategy", component.Choices(
		component.Choice{Value: "ORIGINAL", Label: "Original", Doc: "The filename stays."},
		component.Choice{Value: "UPDATED", Label: "Updated", Doc: "The input format's extension is taken off, and the output format's is added."},
	), "What becomes of the filename.").Default("UPDATED")
	unknown := component.Prop(s, "Unknown MIME Type Routing", component.OneOf("success", "failure"),
		"Where a FlowFile goes, unchanged, if its mime.type is not a compression format.").Default("failure").When(input, byMIMEType)
	success := s.Relationship("success", "The FlowFiles with their new content.")
	s.Failure("failure", "FlowFiles that could not be decompressed, unchanged.")
	s.Reads(mimeTypeAttr, "Names the format, if Input Compression Strategy says so.")
	s.Writes(mimeTypeAttr, "The output format's type. With no compression it is removed.")

	r := newRecoder(codec.MaxExpansion)
	return func(ctx context.Context, f component.FlowFile) (_ *component.Relationship, err error) {
		from := slices.Index(names, input.Get())
		if input.Get() == byMIMEType {
			if from, err = codecByType(f); from == plain {
				if err == nil && unknown.Get() != success.Name {
					err = fmt.Errorf("the mime.type %.100q is not a compression format", f.Get(mimeTypeAttr))
				}
				return success, err
			}
		}
		return success, r.recode(ctx, f, from, slices.Index(names, output.Get()), level.Get(), naming.Get() == "UPDATED")
	}
}
