package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/server"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/web"
)

// serving is one `runnel serve`.
type serving struct {
	server.Options
	listen, flowFile, configFile string

	admin      adminFlags
	parameters parameterFlags
	storage    storeFlags
	logging    logFlags
	profiles   profileFlags

	log *slog.Logger
}

func serveCommand(catalog *plan.Catalog) *cobra.Command {
	s := &serving{}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run a flow that is changed on the canvas or through NiFi's REST API",
		Long: `Serve runs the flow in a data folder, and the canvas and API that change it.
It needs no settings. The first start makes an administrator and prints the password, unless
` + passwordVariable + ` gives one. After Ctrl-C or SIGTERM, the next start
resumes what was running.

Plain HTTP is served only on loopback. Any other address gets TLS.
A flag wins over its variable, and that over its key in the --config file.`,
		Example: `  runnel serve
  runnel serve --flow flow.yaml --data /var/lib/runnel
  runnel serve --listen :8443 --public-url https://flows.example.com:8443`,
		Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := readConfig(s.configFile, cmd.Flags()); err != nil {
				return err
			}
			s.log = s.logging.logger(os.Stderr)
			defer keepHeapFloor()()
			err := s.profiles.around(func() error { return s.serve(catalog) })
			if err != nil && s.logging.format == "json" && !errors.As(err, new(usageError)) {
				s.log.Error(err.Error())
				return errReported
			}
			return err
		},
	}
	s.declare(cmd)
	return cmd
}

const serverDataUsage = "the `DIR` for the flow, accounts, queues, content and provenance (default ~/.local/state/runnel/server)"

func (s *serving) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&s.configFile, configFlag, "", "read settings from a YAML `FILE`, whose keys are the names of these flags")
	flags.StringVar(&s.listen, "listen", server.DefaultListen, "the `ADDRESS` to serve on; port 0 takes a free one")
	flags.StringVar(&s.PublicURL, "public-url", "", "the `URL` by which callers reach the server, through a proxy or by another name")
	flags.Var((*networks)(&s.Proxies), "trusted-proxy", "addresses or networks whose X-Forwarded-For is believed, with commas (default: loopback, if there is a public URL)")
	flags.BoolVar(&s.TLS, "tls", false, "use TLS on loopback too")
	flags.StringVar(&s.CertFile, "tls-cert", "", "the certificate chain, a PEM `FILE` that may be replaced at any time (default: a self-signed one)")
	flags.StringVar(&s.KeyFile, "tls-key", "", "the certificate's key, a PEM `FILE`")
	flags.Var((*duration)(&s.Auth.Lifetime), "token-lifetime", "how long a sign-in lasts (default 12h)")
	flags.StringVar((*string)(&s.MetricsToken), "metrics-token-file", "", "a `FILE` with a lasting token that is good only for reading metrics")
	flags.StringVar(&s.Node.KeyFile, "sensitive-key-file", "", "the `FILE` of keys for sensitive values (default: sensitive.key in the data folder)")
	flags.StringVar(&s.flowFile, "flow", "", "start with the flow in a `FILE`, and follow the file whenever it has changed since the last start")
	withVariables(flags, configFlag, "listen", "public-url", "trusted-proxy", "tls", "tls-cert", "tls-key", "token-lifetime", "metrics-token-file", "sensitive-key-file", "flow")
	s.admin.declare(cmd)
	s.parameters.declare(cmd)
	withVariables(flags, "param-file")
	s.storage.declare(cmd)
	s.logging.declare(cmd)
	s.profiles.declare(cmd)
	for _, name := range []string{configFlag, "tls-cert", "tls-key", "metrics-token-file", "sensitive-key-file", "flow", "param-file"} {
		must(cmd.MarkFlagFilename(name))
	}
	flags.Lookup("data").Usage = serverDataUsage + " [$" + variableName("data") + "]"
	flags.Lookup("quiet").Usage = "log from warn up, unless --log-level is given [$" + variableName("quiet") + "]"
}

func (s *serving) serve(catalog *plan.Catalog) error {
	values, err := s.prepare(catalog)
	if err != nil {
		return err
	}
	seed, err := s.readSeed(values, catalog)
	if err != nil {
		return err
	}
	ctx, release := untilSignal(s.log)
	defer release()
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", s.listen)
	if errors.Is(err, syscall.EADDRINUSE) {
		err = advise(err, "Stop what listens there, or give another address with --listen.")
	}
	if err != nil {
		return err
	}
	srv, err := server.Open(listener, s.Options)
	if errors.Is(err, store.ErrInUse) {
		err = advise(err, "Stop that process, or give this server a folder of its own with --data.")
	}
	if err != nil {
		return err
	}
	s.announceAdmin(srv)
	if err = seed.plant(ctx, srv.Node); err == nil {
		s.log.Info("serving", "url", srv.URL()+resource.NiFi, "canvas", srv.URL()+server.CanvasPath, "listen", listener.Addr().String(), "data", s.storage.Dir)
		err = srv.Serve(ctx)
	}
	if failure := srv.Close(); failure != nil {
		err = errors.Join(err, advise(fmt.Errorf("the data folder %s can no longer be written: %w", s.storage.Dir, failure),
			"What was acknowledged is kept, as long as the folder's files are. Mend the cause and start the server again."))
	}
	return err
}

// prepare checks the settings and completes them. It changes nothing on disk.
func (s *serving) prepare(catalog *plan.Catalog) (values parameters, err error) {
	if _, _, err := net.SplitHostPort(s.listen); err != nil {
		return values, usagef("--listen must be like 127.0.0.1:8080, or :8443 for all addresses, and not %q", s.listen)
	}
	if _, err := server.ParsePublicURL(s.PublicURL); err != nil && s.PublicURL != "" {
		return values, usagef("--public-url: %w", err)
	}
	if (s.CertFile == "") != (s.KeyFile == "") {
		return values, usagef("give both --tls-cert and --tls-key, or neither")
	}
	if s.Auth.Lifetime != 0 && s.Auth.Lifetime < time.Second {
		return values, usagef("--token-lifetime must be at least a second")
	}
	if s.Auth.Admin, err = s.admin.read(); err != nil {
		return values, err
	}
	if values, err = s.parameters.read(); err != nil {
		return values, err
	}
	forgetSecretVariables()
	if s.storage.Dir, err = serverDataDir(s.storage.Dir); err != nil {
		return values, err
	}
	s.Node.Store, s.Node.Catalog, s.Node.Log = s.storage.Options, catalog, s.log
	s.Node.Version, s.Canvas = ownVersion(), web.Canvas()
	return values, nil
}

func ownVersion() string {
	name, _, _ := strings.Cut(version(), " ")
	return name
}

func serverDataDir(given string) (string, error) {
	if given != "" {
		return given, nil
	}
	state, err := stateDir()
	return filepath.Join(state, "server"), err
}

// announceAdmin goes to standard output, so that the password stays out of the log.
func (s *serving) announceAdmin(srv *server.Server) {
	if !srv.Auth.Generated.IsSet() {
		return
	}
	trust := ""
	if srv.Certificate != "" && s.PublicURL == "" {
		trust = " --cacert " + srv.Certificate
	}
	err := say(console.Block(fmt.Sprintf(`
Runnel made an administrator. The password is shown only this once.

%s
Sign in at %s or get a token:

  curl%s %s/nifi-api/access/token -d username=%s -d password=PASSWORD

If you lose the password, stop the server and run 'runnel reset-password --data %s'.

`, credentialsText(srv.Auth.Admin, srv.Auth.Generated), srv.URL()+server.CanvasPath, trust, srv.URL(), srv.Auth.Admin, s.storage.Dir)))
	if err != nil {
		s.log.Error("the administrator's password could not be shown; use 'runnel reset-password'", "error", err)
	}
}

// networks is a flag's list of addresses and networks.
type networks []netip.Prefix

func (*networks) Type() string { return "NETWORKS" }

func (n *networks) String() string { return strings.Trim(fmt.Sprint([]netip.Prefix(*n)), "[]") }

func (n *networks) Set(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		item = strings.TrimSpace(item)
		network, _ := netip.ParsePrefix(item)
		address, _ := netip.ParseAddr(item)
		if network = cmp.Or(network, netip.PrefixFrom(address, address.BitLen())); !network.IsValid() {
			return fmt.Errorf("%q is neither an address nor a network such as 10.0.0.0/8", item)
		}
		*n = append(*n, network)
	}
	return nil
}
