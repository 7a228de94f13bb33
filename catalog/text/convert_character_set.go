package text

import (
	"context"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
)

// ConvertCharacterSet writes text again in another character set.
var ConvertCharacterSet = component.Transform("org.apache.nifi.processors.standard.ConvertCharacterSet",
	"Converts the content from one character set to another.", declareConvertCharacterSet)

const (
	unfitFails    = "Route to failure"
	unfitReplaced = "Replace"
)

const convertDetails = `The content is streamed. By default nothing is replaced: if the content has bytes that are not valid in the input set, or a character that the output set cannot hold, the FlowFile stays in its queue with a penalty and a bulletin gives the cause and the line. Unconvertible Text chooses something else. NiFi lacks that property, so leave it unset in a flow that must run there too.

A byte order mark is kept where the output set can hold it, and left out elsewhere. UTF-16 and UTF-32 always get one, and only one; their forms that end in LE or BE add none.` + testedOnNiFi

func declareConvertCharacterSet(s *component.Spec) component.TransformFunc {
	s.Tags("convert", "text", "character set", "charset", "encoding", "iconv")
	s.FreeOfEffects()
	s.Details(convertDetails)
	input := component.Expr(s, "Input Character Set", charset.Kind, "The character set that the content is in, such as windows-1252.")
	output := component.Expr(s, "Output Character Set", charset.Kind, "The character set to write, such as UTF-8.")
	// It has no default, since a flow that stored one would be invalid in NiFi.
	unfit := component.Prop(s, "Unconvertible Text", component.Choices(
		component.Choice{Value: unfitFails, Doc: "The FlowFile goes to failure, unchanged."},
		component.Choice{Value: unfitReplaced, Doc: "Bytes that are not valid become U+FFFD, and a character that the output set cannot hold becomes a question mark."},
	), "What to do with text that cannot be converted. If it is not set, the FlowFile stays in its queue.").Optional()
	success := s.Relationship("success", "The converted FlowFiles.")
	failure := s.Relationship("failure", "FlowFiles that cannot be converted, unchanged.").When(func() bool { return unfit.Get() == unfitFails })
	s.Writes(component.FailureReason, "On FlowFiles sent to failure: what went wrong.")

	convert := func(f component.FlowFile) error {
		from, err := input.Eval(f)
		if err != nil {
			return err
		}
		to, err := output.Eval(f)
		if err != nil {
			return err
		}
		in := f.Open()
		return charset.Convert(f.Write(), in, from, to, unfit.Get() == unfitReplaced)
	}
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		err := convert(f)
		if err != nil && unfit.Get() == unfitFails {
			err = &component.Failure{Err: err, To: failure}
		}
		return success, err
	}
}
