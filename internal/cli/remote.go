package cli

// The files named remote_* are the commands that call a server. This one has what they share.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/client"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/secret"
)

const (
	serverVariable = "RUNNEL_SERVER"
	tokenVariable  = "RUNNEL_TOKEN"

	namingHelp = `A component is named by its id, the start of that, its path such as Orders/Write, or
a name that no other has. "root" is the whole flow.`
)

var (
	errNoServer    = errors.New("no server is known; sign in with 'runnel login URL', or set " + serverVariable + " and " + tokenVariable)
	errInterrupted = errors.New("interrupted")
	// errEnough ends a stream that has run for as long as was asked.
	errEnough = errors.New("the time is up")
)

func remoteCommands(catalog flow.Catalog) []*cobra.Command {
	return []*cobra.Command{
		loginCommand(), logoutCommand(), statusCommand(), topCommand(), startCommand(), stopCommand(), exportCommand(),
		applyCommand(catalog), paramCommand(), tapCommand(), replayCommand(), historyCommand(), undoCommand(), redoCommand(),
	}
}

// serverFlags say which server to call.
type serverFlags struct{ url, trustFile string }

func (f *serverFlags) declare(cmd *cobra.Command) {
	// The variable is read apart from the flag, which alone wins over RUNNEL_DATA.
	cmd.Flags().StringVar(&f.url, "server", "", "the server's `URL` (default: that of the last login) [$"+serverVariable+"]")
	cmd.Flags().StringVar(&f.trustFile, "ca", "", "a PEM `FILE` with the certificate to trust, such as the server's tls-cert.pem")
	withVariables(cmd.Flags(), "ca")
	must(cmd.MarkFlagFilename("ca"))
}

// find returns the server that is meant, and what is stored for that very one.
func (f *serverFlags) find() (url string, login client.Login, err error) {
	logins, err := client.LoadLogins()
	if err != nil {
		return "", login, err
	}
	if url = cmp.Or(f.url, os.Getenv(serverVariable), logins.Current); url == "" {
		return "", login, usageError{errNoServer}
	}
	if url, err = client.ParseURL(url); err != nil {
		return "", login, usageError{err}
	}
	if login = logins.Servers[url]; f.trustFile != "" {
		login.Trusted, err = readCertificates(f.trustFile)
	}
	return url, login, err
}

func (f *serverFlags) connect() (*client.Client, error) {
	url, login, err := f.find()
	if err != nil {
		return nil, err
	}
	token := cmp.Or(os.Getenv(tokenVariable), login.Token)
	if token == "" {
		return nil, advise(fmt.Errorf("you are not signed in to %s", url), fmt.Sprintf("Run 'runnel login %s', or set %s.", url, tokenVariable))
	}
	return client.New(url, secret.New(token), login.Trusted)
}

// connectUnlessFolder is for the commands that also read data folders. It returns nil if
// one of those is meant: by a FLOW, by --data, or by RUNNEL_DATA with no --server.
func (f *serverFlags) connectUnlessFolder(dir string, flows []string) (*client.Client, error) {
	switch named := len(flows) > 0 || dir != "" && dir != os.Getenv(variableName("data")); {
	case named && f.url != "":
		return nil, usagef("give --server, or a FLOW or --data, not both")
	case named, dir != "" && f.url == "":
		return nil, nil
	}
	c, err := f.connect()
	if errors.Is(err, errNoServer) {
		return nil, usagef("give a FLOW or --data, or sign in to a server with 'runnel login URL'")
	}
	return c, err
}

// onServer makes a command do its work with a client.
func onServer(cmd *cobra.Command, work func(ctx context.Context, c *client.Client, args []string) error) *cobra.Command {
	var server serverFlags
	server.declare(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := server.connect()
		if err != nil {
			return err
		}
		ctx, release := interruptible(cmd.Context())
		defer release()
		return work(ctx, c, args)
	}
	return cmd
}

// interruptible ends with errInterrupted at a first signal, so that a command can stop what
// it has begun on the server. A second one ends the process.
func interruptible(parent context.Context) (_ context.Context, release func()) {
	signalled, stop := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM)
	ctx, cancel := context.WithCancelCause(parent)
	context.AfterFunc(signalled, func() {
		stop()
		cancel(errInterrupted)
	})
	return ctx, stop
}

// watchFor runs a stream. A signal is a good end to it, and so is the limit, unless that is zero.
func watchFor(ctx context.Context, limit duration, watch func(context.Context) error) error {
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(limit), errEnough)
		defer cancel()
	}
	if err := watch(ctx); !errors.Is(err, errInterrupted) && !errors.Is(err, errEnough) {
		return err
	}
	return nil
}

// findGroup returns the id of the group that an optional argument names, by default the root.
func findGroup(ctx context.Context, c *client.Client, args ...string) (*client.Outline, string, error) {
	outline, err := c.Outline(ctx)
	if err != nil || len(args) == 0 {
		return outline, outline.RootID, err
	}
	g, err := outline.Find(args[0], flow.KindGroup)
	if err != nil {
		return nil, "", err
	}
	return outline, g.ID, nil
}

func jsonFlag(cmd *cobra.Command, value *bool) {
	cmd.Flags().BoolVar(value, "json", false, "print JSON")
}

// localTime rewrites a server's RFC 3339 time.
func localTime(text, layout string) string {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return text
	}
	return t.Local().Format(layout)
}
