package packing

import (
	"context"
	"slices"

	"runnel.example/runnel/catalog/internal/codec"
	"runnel.example/runnel/component"
)

// CompressContent compresses or decompresses the content.
var CompressContent = component.Transform("org.apache.nifi.processors.standard.CompressContent",
	"Compresses or decompresses the content, as a stream.", func(s *component.Spec) component.TransformFunc {
		return declareCompressContent(s, codec.MaxExpansion)
	})

const (
	compressMode   = "compress"
	decompressMode = "decompress"
	byMIMEType     = "use mime.type attribute"
)

func declareCompressContent(s *component.Spec, bound codec.Expansion) component.TransformFunc {
	s.Tags("compress", "decompress", "gzip", "zstd", "bzip2", "xz", "snappy", "lz4", "brotli")
	s.FreeOfEffects()
	names := []string{byMIMEType}
	for _, c := range codec.All {
		names = append(names, c.Name)
	}
	s.Details(formatsDoc(names[1:]))
	mode := component.Prop(s, "Mode", component.OneOf(compressMode, decompressMode), "Which way to go.").Default(compressMode)
	format := component.Prop(s, "Compression Format", component.OneOf(names...),
		"The format, or that mime.type names it. A FlowFile whose type is not a compression format then passes unchanged.").Default(byMIMEType)
	level := component.Prop(s, "Compression Level", compressionLevels, "Higher is smaller and slower. In gzip and deflate, 0 does not compress.").
		Default("1").When(format, byMIMEType, "gzip", "deflate", "xz-lzma2", "zstd", "brotli").When(mode, compressMode)
	rename := component.Prop(s, "Update Filename", component.Bool,
		"Whether the format's extension is added to the filename, or taken off when decompressing.").Default("false")
	success := s.Relationship("success", "The FlowFiles with their new content.")
	s.Failure("failure", "FlowFiles that could not be compressed or decompressed, unchanged.")
	s.Reads(mimeTypeAttr, "Names the format, if Compression Format says so.")
	s.Writes(mimeTypeAttr, "The format's type after compressing. Decompressing removes it.")

	var fixed int
	s.Validate(func() error {
		fixed = slices.IndexFunc(codec.All, func(c codec.Codec) bool { return c.Name == format.Get() })
		if fixed >= 0 && mode.Get() == decompressMode && codec.All[fixed].Decode == nil {
			return format.Invalidf("%s cannot be decompressed", format.Get())
		}
		return nil
	})
	r := newRecoder(bound)
	return func(ctx context.Context, f component.FlowFile) (_ *component.Relationship, err error) {
		i := fixed
		if i == plain {
			if i, err = codecByType(f); i == plain {
				return success, err
			}
		}
		if mode.Get() == compressMode {
			return success, r.recode(ctx, f, plain, i, level.Get(), rename.Get())
		}
		return success, r.recode(ctx, f, i, plain, 0, rename.Get())
	}
}
