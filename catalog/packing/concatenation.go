package packing

import (
	"errors"
	"fmt"
	"os"

	"runnel.example/runnel/catalog/internal/flowfilev3"
	"runnel.example/runnel/component"
)

const maxDelimiterFile = 16 << 20

// concatenation writes the contents end to end.
type concatenation struct {
	header, footer, demarcator *component.Expression[string]
	inFiles                    bool
}

func (c concatenation) write(out component.ContentWriter, members *members) error {
	var demarcator, footer string
	err := members.each(func(member component.FlowFile) (err error) {
		before := demarcator
		if members.merged == 0 {
			var problems [3]error
			before, problems[0] = c.delimiter(c.header, member)
			demarcator, problems[1] = c.delimiter(c.demarcator, member)
			footer, problems[2] = c.delimiter(c.footer, member)
			if err := errors.Join(problems[:]...); err != nil {
				return err
			}
		}
		if before != "" {
			_, _ = out.WriteString(before) // the writer keeps its error
		}
		_, err = member.Open().WriteTo(out)
		return err
	})
	if err == nil {
		_, err = out.WriteString(footer)
	}
	return err
}

func (c concatenation) delimiter(property *component.Expression[string], first component.FlowFile) (string, error) {
	text, err := property.Eval(first)
	if err != nil || !c.inFiles || !property.IsSet() {
		return text, err
	}
	if err := checkDelimiterFile(text); err != nil {
		return "", property.Invalidf("%v", err)
	}
	data, err := os.ReadFile(text)
	return string(data), err
}

func checkDelimiterFile(path string) error {
	switch info, err := os.Stat(path); {
	case errors.Is(err, os.ErrNotExist):
		return fmt.Errorf("the file %q does not exist", path)
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%q is not a file", path)
	case info.Size() > maxDelimiterFile:
		return fmt.Errorf("the file %q is larger than %d MB", path, maxDelimiterFile>>20)
	}
	return nil
}

// packageFormat writes each content after its attributes.
func packageFormat(version flowfilev3.Version) format {
	return format{".pkg", version.MIMEType(), func(out component.ContentWriter, members *members) error {
		if n := members.bin.Len(); version == flowfilev3.V1 && n > 1 {
			return fmt.Errorf("the format %q holds one FlowFile, and the bin has %d", formatV1, n)
		}
		w := flowfilev3.NewWriter(out, version)
		return members.each(func(member component.FlowFile) error { return w.Write(member.All(), member.Size(), member.Open()) })
	}}
}
