package binary

import (
	"context"

	"runnel.example/runnel/component"
)

// EncodeContent writes content as Base64, Base32 or hexadecimal, or reads it back.
var EncodeContent = component.Transform(standard+"EncodeContent",
	"Encodes the content as Base64, Base32 or hexadecimal, or decodes it.", declareEncodeContent).Formerly(standard + "Base64EncodeContent")

const (
	modeEncode    = "Encode"
	multipleLines = "MULTIPLE_LINES"
)

const encodeDetails = `The content is streamed. Encoding writes the alphabets of RFC 4648, with padding, and hexadecimal in capitals. With Multiple Lines, every line ends in LF, the last too.

Decoding passes over white space and a byte order mark, and needs no padding. It takes the URL-safe alphabet of Base64 too, and Base32 and hexadecimal in either case. Several padded texts in a row are all decoded. Any other character, or a text that ends in the middle of a byte, sends the FlowFile to failure.

A flow that has NiFi 1's Base64EncodeContent gets this processor. Choose Multiple Lines if its output must be wrapped.` + testedOnNiFi

func declareEncodeContent(s *component.Spec) component.TransformFunc {
	s.Tags("encode", "decode", "base64", "base32", "hex")
	s.FreeOfEffects()
	s.Details(encodeDetails)
	mode := component.Prop(s, "Mode", component.OneOf(modeEncode, "Decode"), "Which way to convert.").Default(modeEncode)
	encoding := component.Prop(s, "Encoding", component.Choices(
		component.Choice{Value: "base64", Label: "Base64", Doc: "Four characters for three bytes."},
		component.Choice{Value: "base32", Label: "Base32", Doc: "Eight characters for five bytes."},
		component.Choice{Value: "hex", Label: "Hexadecimal", Doc: "Two digits for each byte."},
	), "The encoding.").Default("base64")
	lines := component.Prop(s, "Line Output Mode", component.Choices(
		component.Choice{Value: "SINGLE_LINE", Label: "Single Line", Doc: "No line endings."},
		component.Choice{Value: multipleLines, Label: "Multiple Lines", Doc: "Lines of the Encoded Line Length."},
	), "Whether the encoded text is wrapped.").Default("SINGLE_LINE").When(mode, modeEncode).When(encoding, "base64", "base32")
	lineLength := component.Expr(s, "Encoded Line Length", component.PositiveInt,
		"The most characters in a line. It is rounded down to a multiple of 4 for Base64, and of 8 for Base32; if that is 0, there is one line.").
		Default("76").When(mode, modeEncode).When(encoding, "base64", "base32").When(lines, multipleLines)
	success := s.Relationship("success", "The converted FlowFiles.")
	s.Failure("failure", "FlowFiles that are not in the encoding, or whose line length is not a number, unchanged.")

	var a *alphabet
	s.OnStart(func(context.Context) error {
		a = newAlphabet(encoding.Get())
		return nil
	})
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		width, err := lineLength.Eval(f)
		if err != nil {
			return nil, err
		}
		size, in := f.Size(), f.Open()
		if mode.Get() == modeEncode {
			return success, a.encode(f.Write(), in, size, width)
		}
		return success, a.decode(f.Write(), in, size)
	}
}
