// Package command holds the processors that run programs of the machine.
package command

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"runnel.example/runnel/component"
)

// All lists the family's components.
var All = []*component.Type{ExecuteProcess, ExecuteStreamCommand}

const nifiPackage = "org.apache.nifi.processors.standard."

const commonDetails = `No shell is involved, so pipes, wildcards and ` + "`$NAME`" + ` mean nothing unless the command is a shell or a script.
A script whose first line names no interpreter is run by /bin/sh.
The command has Runnel's environment without the variables named ` + "`RUNNEL_*`" + `. It runs as Runnel's user, and can
read all that Runnel can. Its output may be up to 100 GB.

To end a command, Runnel sends SIGTERM to its process group and, at most 2 seconds later, SIGKILL. On Linux that includes
descendants that have left the group, and the command itself also dies if Runnel is killed. A run is over when the command
has exited and its standard output is closed; what it left running in the background is then left alone.

Tested on Linux with sh and GNU coreutils. The code for macOS and Windows is compiled, but not tested.`

var delimiterKind = component.NewKind("character", func(text string) (string, error) {
	if utf8.RuneCountInString(text) != 1 {
		return "", errors.New("must be one character")
	}
	return text, nil
})

// workingDirectory need not exist. Blank text stands for Runnel's own directory.
var workingDirectory = component.NewKind("directory", func(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", nil
	}
	if about, err := os.Stat(text); err == nil && !about.IsDir() {
		return "", fmt.Errorf("%q is not a directory", text)
	}
	return text, nil
})

// variable returns an entry of the environment, for the dynamic property of that name.
func variable(name, value string) (string, error) {
	problem := &component.Problem{Kind: component.Invalid, Property: name}
	switch {
	case strings.ContainsAny(name, "=\x00"):
		problem.Message = "cannot be the name of an environment variable"
	case value == "":
		problem.Message = "must not be empty"
	case strings.Contains(value, "\x00"):
		problem.Message = "must not hold a NUL character"
	default:
		return name + "=" + value, nil
	}
	return "", problem
}
