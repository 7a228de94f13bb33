package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	bolterrors "go.etcd.io/bbolt/errors"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"runnel.example/runnel/internal/auth"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/secret"
	"runnel.example/runnel/internal/store/kv"
)

// The password has no flag, since anyone on the machine can read a command line.
const passwordVariable = "RUNNEL_ADMIN_PASSWORD"

// adminFlags are the ways to give the administrator's credentials.
type adminFlags struct{ user, passwordFile string }

func (f *adminFlags) declare(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.user, "admin-user", "", "the administrator's `NAME` (default: as before, and at first admin)")
	cmd.Flags().StringVar(&f.passwordFile, "admin-password-file", "", "a `FILE` that holds the administrator's password, in place of $"+passwordVariable)
	withVariables(cmd.Flags(), "admin-user", "admin-password-file")
	must(cmd.MarkFlagFilename("admin-password-file"))
}

func (f *adminFlags) read() (c auth.Credentials, err error) {
	c.User = f.user
	text := os.Getenv(passwordVariable)
	if text != "" && f.passwordFile != "" {
		return c, usagef("give %s or --admin-password-file, not both", passwordVariable)
	}
	if f.passwordFile != "" {
		if text, err = readSmallText(f.passwordFile); err != nil {
			return c, err
		}
		text = strings.TrimSpace(text)
	}
	if text != "" || f.passwordFile != "" {
		c.Password = secret.New(strings.Trim(text, "\r\n"))
	}
	if err := c.Check(); err != nil {
		return c, usageError{err}
	}
	return c, nil
}

// readSmallText reads a file of settings, in UTF-8 or as its byte order mark says.
func readSmallText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readText(file, path)
}

func readText(from io.Reader, name string) (string, error) {
	const limit = 1 << 20
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(from, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator)), limit+1))
	if err == nil && len(data) > limit {
		err = errors.New("it is larger than the limit of 1 MB")
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return string(data), nil
}

func credentialsText(user string, password secret.Value) string {
	return fmt.Sprintf("  User:      %s\n  Password:  %s\n", user, password.Reveal())
}

func resetPasswordCommand() *cobra.Command {
	var dir string
	var admin adminFlags
	cmd := &cobra.Command{
		Use:   "reset-password",
		Short: "Give a stopped server's administrator a new password",
		Long: `Reset-password makes up a password and prints it, unless ` + passwordVariable + `
or --admin-password-file gives one. It revokes all tokens, and changes nothing else.`,
		Args: needs(),
		RunE: func(*cobra.Command, []string) error {
			given, err := admin.read()
			if err != nil {
				return err
			}
			if dir, err = serverDataDir(dir); err != nil {
				return err
			}
			return resetPassword(dir, given)
		},
	}
	cmd.Flags().StringVar(&dir, "data", "", serverDataUsage)
	withVariables(cmd.Flags(), "data")
	must(cmd.MarkFlagDirname("data"))
	admin.declare(cmd)
	return cmd
}

func resetPassword(dir string, given auth.Credentials) error {
	if _, err := os.Stat(node.SettingsFile(dir)); errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("no server has run with the data folder %s; if the server had --data, give the same here", dir)
	}
	settings, err := kv.Open(node.SettingsFile(dir))
	if errors.Is(err, bolterrors.ErrTimeout) {
		return fmt.Errorf("a server is using the data folder %s; stop it first", dir)
	} else if err != nil {
		return err
	}
	now, err := auth.Reset(settings, given)
	if err = errors.Join(err, settings.Close()); err != nil {
		return err
	}
	if given.Password.IsSet() {
		return say(fmt.Sprintf("The password of %s is set, and all tokens are revoked.\n", now.User))
	}
	return say("All tokens are revoked. The new password is shown only this once.\n\n" + credentialsText(now.User, now.Password))
}
