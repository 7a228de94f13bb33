package command

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

const findStep = "Find the program"

// verifyProgram looks for the program as a run would, and does not start it.
func verifyProgram(program, directory *component.Expression[string], attributes expression.Attributes) (string, error) {
	name, nameErr := program.Eval(attributes)
	dir, dirErr := directory.Eval(attributes)
	if err := cmp.Or(nameErr, dirErr); err != nil {
		return "", component.Skip("It needs attributes to be tried with: %v", err)
	}
	path, err := locate(name, dir)
	return fmt.Sprintf("%s can be run.", path), err
}

// locate finds a program for a command that runs in dir.
func locate(name, dir string) (string, error) {
	if dir != "" && filepath.Base(name) != name && !filepath.IsAbs(name) {
		name = dir + string(filepath.Separator) + name
	}
	return exec.LookPath(name)
}
