package cli

import (
	"cmp"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/client"
	"runnel.example/runnel/internal/secret"
)

const defaultServer = "http://127.0.0.1:8080"

// signIn is one `runnel login`.
type signIn struct {
	server            serverFlags
	user              string
	fromStdin, asJSON bool
}

func loginCommand() *cobra.Command {
	var s signIn
	cmd := &cobra.Command{
		Use:   "login [URL]",
		Short: "Sign in to a server",
		Long: `Login signs in, and makes that server the one that other commands call. The URL
is by default that of the last login, and at first ` + defaultServer + `.

It asks for the password, unless --password-stdin or $RUNNEL_PASSWORD gives it. The
token, and the certificate of --ca, are kept in a file that only you can read.`,
		Example: `  runnel login
  runnel login https://flows.example.com:8443 --ca tls-cert.pem
  runnel login --user admin --password-stdin < /run/secrets/runnel`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && s.server.url != "" {
				return usagef("give a URL or --server, not both")
			} else if len(args) > 0 {
				s.server.url = args[0]
			}
			ctx, release := interruptible(cmd.Context())
			defer release()
			return s.run(ctx)
		},
	}
	s.server.declare(cmd)
	cmd.Flags().StringVarP(&s.user, "user", "u", "", "the user's `NAME` (default: as before, and at first admin)")
	withVariables(cmd.Flags(), "user")
	cmd.Flags().BoolVar(&s.fromStdin, "password-stdin", false, "read the password from standard input")
	jsonFlag(cmd, &s.asJSON)
	return cmd
}

func (s *signIn) run(ctx context.Context) error {
	url, login, err := s.server.find()
	if errors.Is(err, errNoServer) {
		s.server.url = defaultServer
		url, login, err = s.server.find()
	}
	if err != nil {
		return err
	}
	c, err := client.New(url, secret.Value{}, login.Trusted)
	if err == nil {
		err = c.Greet(ctx) // before anyone types a password in vain
	}
	if err != nil {
		return err
	}
	login.User = cmp.Or(s.user, login.User, "admin")
	password, err := s.password(ctx, fmt.Sprintf("Password of %s at %s: ", login.User, url))
	if err != nil {
		return err
	}
	token, err := c.SignIn(ctx, login.User, secret.New(password))
	if err != nil {
		return fmt.Errorf("cannot sign in to %s as %s: %w", url, login.User, err)
	}
	login.Token = token.Reveal()
	if err := client.UpdateLogins(func(l *client.Logins) { l.Current, l.Servers[url] = url, login }); err != nil {
		return err
	}
	if other, _ := client.ParseURL(cmp.Or(os.Getenv(serverVariable), url)); other != url || os.Getenv(tokenVariable) != "" {
		tell("while %s or %s is set, other commands use that and not this sign-in", serverVariable, tokenVariable)
	}
	if s.asJSON {
		return sayJSON(map[string]string{"server": url, "user": login.User}, "  ")
	}
	return say(console.Line(fmt.Sprintf("Signed in to %s as %s.", url, login.User)) + "\n")
}

func (s *signIn) password(ctx context.Context, prompt string) (text string, err error) {
	switch text = os.Getenv(variableName("password")); {
	case s.fromStdin && !isTerminal(os.Stdin):
		text, err = readText(os.Stdin, "standard input")
	case text != "" && !s.fromStdin:
	case isTerminal(os.Stdin):
		text, err = ask(ctx, prompt, true)
	default:
		return "", usagef("there is no terminal to ask for the password on; use --password-stdin or %s", variableName("password"))
	}
	if text = strings.Trim(text, "\r\n"); err == nil && text == "" {
		return "", usagef("the password is empty")
	}
	return text, err
}

func logoutCommand() *cobra.Command {
	var server serverFlags
	cmd := &cobra.Command{
		Use:   "logout",
		Short: "Revoke the stored token, and forget it",
		Args:  needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			url, login, err := server.find()
			if err != nil {
				return err
			}
			if login.Token == "" {
				tell("no sign-in to %s is stored", url)
				return nil
			}
			c, err := client.New(url, secret.New(login.Token), login.Trusted)
			if err != nil {
				return err
			}
			err = client.UpdateLogins(func(l *client.Logins) {
				l.Servers[url] = client.Login{User: login.User, Trusted: l.Servers[url].Trusted}
			})
			if err != nil {
				return err
			}
			if err := c.SignOut(cmd.Context()); err != nil {
				return advise(err, "The token is forgotten here, but it was not revoked, and is good until it expires.")
			}
			return say("Signed out of " + console.Line(url) + ".\n")
		},
	}
	server.declare(cmd)
	return cmd
}

// readCertificates keeps only those of a PEM file, which may hold a key too.
func readCertificates(path string) (string, error) {
	text, err := readSmallText(path)
	if err != nil {
		return "", err
	}
	var certificates []byte
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			certificates = append(certificates, pem.EncodeToMemory(block)...)
		}
	}
	if certificates == nil {
		return "", fmt.Errorf("%s holds no certificate in PEM", path)
	}
	return string(certificates), nil
}

// ask reads a line from the terminal, and leaves that as it was even if ctx ends first.
func ask(ctx context.Context, prompt string, hidden bool) (string, error) {
	fd := int(os.Stdin.Fd())
	state, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(fd, state) }() // it fails only if the terminal has gone
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}, console.Line(prompt))
	read := terminal.ReadLine
	if hidden {
		read = func() (string, error) { return terminal.ReadPassword(console.Line(prompt)) }
	}
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case err = <-done:
	}
	if errors.Is(err, io.EOF) { // Ctrl-C or Ctrl-D
		fmt.Fprint(os.Stderr, "\r\n")
		return "", errInterrupted
	}
	return line, err
}
