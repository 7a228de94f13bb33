package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// ExecuteStreamCommand pipes content through a command.
var ExecuteStreamCommand = component.Transform(nifiPackage+"ExecuteStreamCommand",
	"Runs a command for each FlowFile, with the content as its input, and takes its output.", executeStreamCommand)

const streamCommandDetails = `Only the text that you write in Command Arguments is split. What an expression gives stays in its argument,
whatever delimiters, quotes or line breaks it holds. A shell would still read it as code, so hand it over as a
parameter: run ` + "`sh`" + ` with the four numbered arguments ` + "`-c`, `grep -c -e \"$1\"`, `sh` and `${word}`" + `.
Put ` + "`--`" + ` before a value that may start with a dash.

Input and output stream at the same time, and the command need not read all of its input. If it cannot be started,
the FlowFile stays in its queue with a penalty, and a bulletin says why. After a crash it may be run again for the same FlowFile.

When the processor is stopped or edited, a command has 3 seconds to finish. Then it is ended with its children, its output
is discarded, and its FlowFile stays in the queue.

` + commonDetails

const (
	fromProperty = "Command Arguments Property"
	fromDynamic  = "Dynamic Property Arguments"

	argumentPrefix = "command.argument."
	maskedArgument = "********"
)

type streamer struct {
	spec                          *component.Spec
	directory, program, arguments *component.Expression[string]
	strategy, delimiter           *component.Property[string]
	attribute, mimeType           *component.Property[string]
	ignoreInput                   *component.Property[bool]
	maxLength                     *component.Property[int]
	dynamic                       *component.Dynamic[*component.Expression[string]]
	original, output, nonzero     *component.Relationship

	// The dynamic properties, sorted out:
	numbered  []component.Entry[*component.Expression[string]]
	variables []string
}

func executeStreamCommand(s *component.Spec) component.TransformFunc {
	c := &streamer{spec: s}
	c.directory = component.Expr(s, "Working Directory", workingDirectory, "Where the command runs. It is made if it is missing.").Optional()
	c.program = component.Expr(s, "Command Path", component.NonEmpty, "The program: a path, or a name to look for in Runnel's PATH.")
	c.strategy = component.Prop(s, "Command Arguments Strategy", component.Choices(
		component.Choice{Value: fromProperty, Doc: "Split the text of Command Arguments."},
		component.Choice{Value: fromDynamic, Doc: "Take one from each property named `command.argument.N`, in the order of the numbers."},
	), "Where the arguments come from.").Default(fromProperty).Optional().Formerly("argumentsStrategy")
	c.arguments = component.Expr(s, "Command Arguments", component.String,
		"The arguments, parted by the delimiter, tabs or line breaks. Double quotes keep text together, and are dropped.").
		Optional().When(c.strategy, fromProperty)
	c.delimiter = component.Prop(s, "Argument Delimiter", delimiterKind, "The character between arguments.").Default(";").When(c.strategy, fromProperty)
	c.ignoreInput = component.Prop(s, "Ignore STDIN", component.Bool, "Whether to give the command no input.").Default("false").Optional()
	c.attribute = component.Prop(s, "Output Destination Attribute", component.NonEmpty,
		"An attribute of the original to put the output in. There is then no new FlowFile, whatever the exit status.").Optional()
	c.maxLength = component.Prop(s, "Max Attribute Length", component.PositiveInt,
		"How many bytes of the output go into the attribute. The rest is discarded.").Default("256").Optional()
	c.mimeType = component.Prop(s, "Output MIME Type", component.NonEmpty, "The value of mime.type, unless the output goes to an attribute.").Optional()
	c.dynamic = component.DynamicExpr(s, "Environment variable, or command.argument.N", component.String,
		"Sets the variable, to text with no expressions; or gives an argument, which may have them.").
		MayBeSensitive().Plain(func(name string) bool { return argumentNumber(name) < 0 })

	makesFlowFile := func() bool { return !c.attribute.IsSet() }
	c.original = s.Relationship("original", "The input, with the attributes that tell how the command went.")
	c.output = s.Relationship("output stream", "The output of a command that exited with 0.").When(makesFlowFile)
	c.nonzero = s.Relationship("nonzero status", "The output of any other command, penalized.").When(makesFlowFile)
	s.Writes("execution.command", "The program.")
	s.Writes("execution.command.args", "The text of Command Arguments, or the numbered arguments with tabs between them and the sensitive ones masked.")
	s.Writes("execution.status", "The exit status, or 128 plus the number of the signal that killed the command.")
	s.Writes("execution.error", "The first 4,000 bytes of standard error.")
	s.Writes("mime.type", "The value of Output MIME Type, if that applies.")
	s.Tags("command", "execute", "stream", "script", "shell", "pipe")
	s.Details(streamCommandDetails)
	s.Validate(c.sortOutDynamic)
	s.Verify(findStep, func(_ context.Context, attributes expression.Attributes) (string, error) {
		return verifyProgram(c.program, c.directory, attributes)
	})
	return c.execute
}

// argumentNumber returns the N of command.argument.N, or -1 for any other name.
func argumentNumber(name string) int64 {
	digits, found := strings.CutPrefix(name, argumentPrefix)
	number, err := strconv.ParseUint(digits, 10, 63)
	if !found || err != nil {
		return -1
	}
	return int64(number)
}

func (c *streamer) sortOutDynamic() error {
	var problems []error
	for _, entry := range c.dynamic.All() {
		if argumentNumber(entry.Name) >= 0 {
			c.numbered = append(c.numbered, entry)
			continue
		}
		value, _ := entry.Value.Literal()
		text, err := variable(entry.Name, value)
		c.variables, problems = append(c.variables, text), append(problems, err)
	}
	slices.SortStableFunc(c.numbered, func(a, b component.Entry[*component.Expression[string]]) int {
		return cmp.Compare(argumentNumber(a.Name), argumentNumber(b.Name))
	})
	return errors.Join(problems...)
}

// argumentsFor also returns them as they may be shown.
func (c *streamer) argumentsFor(f component.FlowFile) (arguments []string, shown string, err error) {
	if c.arguments.IsSet() {
		if arguments, shown, err = splitAround(c.arguments.Compiled(), f, c.delimiter.Get()); err != nil {
			err = fmt.Errorf("%s: %w", c.arguments.Name(), err)
		}
		return arguments, shown, err
	}
	if c.strategy.Get() != fromDynamic {
		return nil, "", nil
	}
	masked := make([]string, len(c.numbered))
	for i, entry := range c.numbered {
		argument, err := entry.Value.Eval(f)
		if err != nil {
			return nil, "", err
		}
		if arguments, masked[i] = append(arguments, argument), argument; entry.Sensitive {
			masked[i] = maskedArgument
		}
	}
	return arguments, strings.TrimSpace(strings.Join(masked, "\t")), nil
}

func (c *streamer) execute(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
	program, programErr := c.program.Eval(f)
	directory, directoryErr := c.directory.Eval(f)
	arguments, shown, err := c.argumentsFor(f)
	if err := cmp.Or(programErr, directoryErr, err); err != nil {
		return nil, err
	}
	streams, complaints := &turns{}, &excerpt{limit: maxErrorText}
	in := &invocation{
		program: program, arguments: arguments, directory: directory, variables: c.variables,
		output: streams, errors: complaints,
	}
	if !c.ignoreInput.Get() && f.Size() > 0 {
		streams.reader, in.input, in.bulky = f.Open(), streams, f.Size() > bufferSize
	}
	var result component.FlowFile
	captured := &excerpt{limit: min(c.maxLength.Get(), component.MaxAttributeBytes)}
	if c.attribute.IsSet() {
		streams.writer = captured
	} else {
		result = f.Session().Child(f)
		streams.writer = result.Write()
	}

	ctx, done := untilOverdue(ctx, c.spec.Stopping(), stopPatience)
	defer done()
	status, err := in.run(ctx)
	if errors.Is(err, errStopped) {
		return c.giveBack(f, result)
	} else if err != nil {
		return nil, err
	}

	complaint := complaints.text(c.spec.Scrub)
	if status != 0 {
		c.spec.Log().Error("the command failed", "command", program, "status", status, "stderr", complaint, "uuid", f.UUID())
	}
	describe := func(f component.FlowFile) {
		f.Set("execution.command", program)
		if c.arguments.IsSet() || c.strategy.Get() == fromDynamic {
			f.Set("execution.command.args", shown)
		}
		f.Set("execution.status", strconv.Itoa(status))
		f.Set("execution.error", complaint)
		if result != nil && c.mimeType.IsSet() {
			f.Set("mime.type", c.mimeType.Get())
		}
	}
	if result == nil {
		f.Set(c.attribute.Get(), captured.text(c.spec.Scrub))
		describe(f)
		return c.original, nil
	}
	describe(f)
	describe(result)
	if status == 0 {
		return c.original, f.Session().Transfer(result, c.output)
	}
	result.Penalize()
	return c.original, f.Session().Transfer(result, c.nonzero)
}

// giveBack spares the input a penalty, since the stop is not its fault.
func (c *streamer) giveBack(f, result component.FlowFile) (*component.Relationship, error) {
	c.spec.Log().Warn("the command was ended because the processor stopped; its FlowFile stays queued", "filename", f.Get("filename"), "uuid", f.UUID())
	if result == nil {
		return component.Requeue, nil
	}
	return component.Requeue, f.Session().Transfer(result, component.Drop)
}
