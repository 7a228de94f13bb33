package core

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"

	"golang.org/x/text/encoding"

	"runnel.example/runnel/catalog/internal/attrname"
	"runnel.example/runnel/component"
)

// maxKeptContent is the largest repeated content that is kept in memory. Larger
// content is made again from its seed.
const maxKeptContent = 1 << 20

// GenerateFlowFile makes FlowFiles of random or given content.
var GenerateFlowFile = component.Source(standard+"GenerateFlowFile",
	"Makes FlowFiles of random or given content, to start a flow on a schedule or to put it under load.", declareGenerateFlowFile)

type generator struct {
	size       *component.Expression[int64]
	batchSize  *component.Property[int]
	format     *component.Property[string]
	unique     *component.Property[bool]
	text       *component.Expression[string]
	charset    *component.Property[encoding.Encoding]
	mimeType   *component.Property[string]
	attributes *component.Dynamic[*component.Expression[string]]
	success    *component.Relationship

	// The content of every FlowFile, unless it is unique or an expression.
	seed         uint64
	repeatedSize int64
	kept         []byte
}

type attribute struct{ name, value string }

func declareGenerateFlowFile(s *component.Spec) component.SourceFunc {
	g := &generator{
		size:      component.Expr(s, "File Size", component.DataSize, "How much random content each FlowFile gets.").Default("0B").Environment(),
		batchSize: component.Prop(s, "Batch Size", component.PositiveInt, "How many FlowFiles one run makes.").Default("1"),
		format: component.Prop(s, "Data Format", component.Choices(
			component.Choice{Value: "Binary", Doc: "Any bytes."},
			component.Choice{Value: "Text", Doc: "ASCII letters, digits, punctuation, spaces, tabs and line feeds."},
		), "What random content is made of.").Default("Text"),
		unique: component.Prop(s, "Unique FlowFiles", component.Bool,
			"Whether each FlowFile gets new random content. If not, all get the same until the processor is restarted.").Default("false"),
		text: component.Expr(s, "Custom Text", component.String,
			"The content, in place of random content. It is evaluated once for each batch.").Optional().Environment().Formerly("generate-ff-custom-text"),
		charset:    component.Prop(s, "Character Set", component.Charset, "How Custom Text is encoded.").Default("UTF-8").Formerly("character-set"),
		mimeType:   component.Prop(s, "Mime Type", component.NonEmpty, "The value of mime.type.").Optional().Formerly("mime-type"),
		attributes: component.DynamicExpr(s, "Attribute name", component.String, "Sets the attribute. It is evaluated once for each batch.").Environment(),
		success:    s.Relationship("success", "The new FlowFiles."),
	}
	s.Writes("mime.type", "The value of Mime Type, if that is set.")
	s.Tags("generate", "load", "random", "test")
	s.Details("A batch is committed whole. Random content of any size is streamed, and is not fit for keys or passwords.\n\n" +
		"A run until idle makes one batch.")
	s.DefaultSchedule("1 min")
	s.FreeOfEffects()
	s.Endless(nil)
	s.Validate(g.validate)
	s.OnStart(g.start)
	return func(ctx context.Context, out component.Emitter) error {
		return out.Do(func(session component.Session) error { return g.batch(ctx, session) })
	}
}

func (g *generator) validate() error {
	var err error
	switch text, literal := g.text.Literal(); {
	case !g.text.IsSet():
	case g.unique.Get() || g.format.Get() != "Text":
		err = g.text.Invalidf("needs Data Format to be Text and Unique FlowFiles to be false")
	case literal && text == "":
		err = g.text.Invalidf("must not be empty")
	case literal:
		g.kept, err = g.customText()
	}
	return errors.Join(err, attrname.Check(g.attributes))
}

func (g *generator) customText() ([]byte, error) {
	text, err := g.text.Eval(nil)
	if err != nil {
		return nil, err
	}
	encoded, err := g.charset.Get().NewEncoder().Bytes([]byte(text))
	if err != nil {
		return nil, g.text.Invalidf("has a character that %v cannot encode", g.charset.Get())
	}
	return encoded, nil
}

func (g *generator) start(ctx context.Context) (err error) {
	if g.text.IsSet() || g.unique.Get() {
		return nil
	}
	g.seed = rand.Uint64()
	if g.repeatedSize, err = g.size.Eval(nil); err != nil || g.repeatedSize > maxKeptContent {
		return err
	}
	var content bytes.Buffer
	err = g.noise(g.seed).write(ctx, &content, g.repeatedSize)
	g.kept = content.Bytes()
	return err
}

func (g *generator) noise(seed uint64) noise {
	return noise{seed: seed, text: g.format.Get() == "Text"}
}

func (g *generator) batch(ctx context.Context, session component.Session) (err error) {
	attributes := make([]attribute, 0, 8)
	for _, a := range g.attributes.All() {
		value, err := a.Value.Eval(nil)
		if err != nil {
			return err
		}
		attributes = append(attributes, attribute{a.Name, value})
	}
	if g.mimeType.IsSet() {
		attributes = append(attributes, attribute{"mime.type", g.mimeType.Get()})
	}
	content := g.kept
	if _, literal := g.text.Literal(); !literal {
		if content, err = g.customText(); err != nil {
			return err
		}
	}
	for i := 1; i <= g.batchSize.Get(); i++ {
		f := session.Create()
		for _, a := range attributes {
			f.Set(a.name, a.value)
		}
		if err := g.write(ctx, f, content); err != nil {
			return err
		}
		if err := session.Transfer(f, g.success); err != nil {
			return err
		}
		// A huge batch must not hold up a stop.
		if i%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

func (g *generator) write(ctx context.Context, f component.FlowFile, content []byte) error {
	switch {
	case len(content) > 0:
		_, err := f.Write().Write(content)
		return err
	case g.repeatedSize > 0:
		return g.noise(g.seed).write(ctx, f.Write(), g.repeatedSize)
	case g.unique.Get():
		size, err := g.size.Eval(nil)
		if err != nil || size == 0 {
			return err
		}
		return g.noise(rand.Uint64()).write(ctx, f.Write(), size)
	}
	return nil
}
