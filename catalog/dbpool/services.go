package dbpool

import (
	"context"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

const details = `The drivers are built in, and the URL picks one.

| Database | URL | Tested against |
| --- | --- | --- |
| PostgreSQL | ` + "`jdbc:postgresql://host:5432/name`" + ` | PostgreSQL 15 |
| MySQL, MariaDB | ` + "`jdbc:mysql://host:3306/name`, `jdbc:mariadb://host:3306/name`" + ` | MariaDB 10.11 |
| SQLite | ` + "`jdbc:sqlite:/path/to/file`, `jdbc:sqlite::memory:`" + ` | The built-in SQLite |
| SQL Server | ` + "`jdbc:sqlserver://host:1433;databaseName=name`" + ` | No server; only the reading of URLs |
| Oracle | ` + "`jdbc:oracle:thin:@//host:1521/service`, `@host:1521:SID`, `@(DESCRIPTION=…)`" + ` | No server; only the reading of URLs |
| ClickHouse | ` + "`jdbc:clickhouse://host:8123/name`" + ` | No server; only the reading of URLs |

JDBC settings go in the URL or in added properties. Those that only tune a Java driver have no effect, and any other that
Runnel does not know makes the service invalid. So does one that names a class or a file: for certificates, use SSL Context Service.
SQL on a SQLite database cannot attach another file.

When TLS is asked for, the server's certificate is checked unless a setting such as ` + "`sslmode=require`" + ` or
` + "`trustServerCertificate=true`" + ` says otherwise. SQL Server uses checked TLS by default. PostgreSQL and MySQL by default
encrypt if the server offers it, unchecked.

Connections are opened when they are needed, so the service starts while the database is down.`

// unlimited is a duration, or -1 for none.
var unlimited = component.NewKind("duration", func(text string) (time.Duration, error) {
	if strings.TrimSpace(text) == "-1" {
		return -1, nil
	}
	return component.ParseDuration(text)
})

// DBCPConnectionPool is the usual pool.
var DBCPConnectionPool = component.Service("org.apache.nifi.dbcp.DBCPConnectionPool", "Lends connections to a SQL database.",
	func(s *component.Spec) service.ConnectionPool {
		s.Obsolete("kerberos-principal", "kerberos-password", "kerberos-credentials-service")
		p := declareTarget(s)
		p.locations.Formerly("database-driver-locations", "Database Driver Location(s)")
		p.kerberos.Formerly("kerberos-user-service")
		source := component.Prop(s, "Password Source", component.Choices(component.Choice{Value: "PASSWORD", Label: "Password"},
			component.Choice{Value: "PASSWORD_PROVIDER", Label: "Password Provider"}), "Where the password comes from.").
			Default("PASSWORD").Unsupported("Runnel has no password providers")
		p.password = declarePassword(s).When(source, "PASSWORD")
		component.Prop(s, "Database Password Provider", component.ServiceOf[any]("org.apache.nifi.dbcp.api.DatabasePasswordProvider"),
			"The service that gives passwords.").When(source, "PASSWORD_PROVIDER").Unsupported("Runnel has no password providers")
		p.declareLending(s, "8")
		p.validation.Formerly("Validation-query")
		minIdle := declareMinIdle(s).Default("0").Optional().Formerly("dbcp-min-idle-conns")
		maxIdle := component.Prop(s, "Maximum Idle Connections", component.Int, "The most unused connections that stay open. A negative number is no limit.").
			Default("8").Optional().Environment().Formerly("dbcp-max-idle-conns")
		span := func(name, byDefault, formerly, doc string) *component.Property[time.Duration] {
			return component.Prop(s, name, unlimited, doc).Default(byDefault).Optional().Environment().Formerly(formerly)
		}
		lifetime := span("Maximum Connection Lifetime", "-1", "dbcp-max-conn-lifetime", lifetimeDoc)
		period := span("Time Between Eviction Runs", "-1", "dbcp-time-between-eviction-runs", "How often to look for idle connections to close. With -1, none is closed for being idle.")
		hard := span("Minimum Evictable Idle Time", "30 mins", "dbcp-min-evictable-idle-time", "How long the pool must be unused before an eviction run closes idle connections.")
		soft := span("Soft Minimum Evictable Idle Time", "-1", "dbcp-soft-min-evictable-idle-time", "The same. The shorter of the two times counts.")
		p.declareRest(s, func() limits {
			idle := hard.Get()
			if soft.Get() > 0 && (idle <= 0 || soft.Get() < idle) {
				idle = soft.Get()
			}
			return limits{minIdle: minIdle.Get(), maxIdle: maxIdle.Get(), lifetime: lifetime.Get(), sweep: period.Get(), idle: idle}
		})
		return p
	}).In(bundle)

// HikariCPConnectionPool is the same pool under other properties.
var HikariCPConnectionPool = component.Service("org.apache.nifi.dbcp.HikariCPConnectionPool", "Lends connections to a SQL database, with HikariCP's settings.",
	func(s *component.Spec) service.ConnectionPool {
		s.Tags("Hikari")
		p := declareTarget(s)
		p.transient = true
		p.password = declarePassword(s).Formerly("hikaricp-password")
		p.declareLending(s, "10")
		p.url.Formerly("hikaricp-connection-url")
		p.class.Formerly("hikaricp-driver-classname")
		p.locations.Formerly("hikaricp-driver-locations")
		p.kerberos.Formerly("hikaricp-kerberos-user-service")
		p.user.Formerly("hikaricp-username")
		p.maxWait.Formerly("hikaricp-max-wait-time")
		p.maxTotal.Formerly("hikaricp-max-total-conns")
		p.validation.Formerly("hikaricp-validation-query")
		minIdle := declareMinIdle(s).Default("10").Formerly("hikaricp-min-idle-conns")
		lifetime := component.Prop(s, "Max Connection Lifetime", unlimited, lifetimeDoc).Default("-1").Optional().Environment().Formerly("hikaricp-max-conn-lifetime")
		p.declareRest(s, func() limits {
			return limits{minIdle: minIdle.Get(), maxIdle: -1, lifetime: lifetime.Get(), sweep: 30 * time.Second, idle: 10 * time.Minute}
		})
		return p
	}).In(bundle)

const lifetimeDoc = "How long a connection is used before it is replaced. -1 is no limit."

func declareTarget(s *component.Spec) *pool {
	s.Provides(service.DatabaseAPI)
	s.Tags("database", "SQL", "JDBC", "DBCP", "pool", "PostgreSQL", "MySQL", "MariaDB", "SQL Server", "Oracle", "SQLite", "ClickHouse")
	s.Details(details)
	p := &pool{spec: s}
	p.url = component.Prop(s, "Database Connection URL", component.NonEmpty, "A JDBC URL, such as jdbc:postgresql://db.example.com/shop.").Environment()
	p.class = component.Prop(s, "Database Driver Class Name", component.String, "Not needed, since the URL picks a built-in driver.").Optional().Environment()
	p.locations = component.Prop(s, "Database Driver Locations", component.String, "Not needed, and never read.").Optional().Environment()
	p.kerberos = component.Prop(s, "Kerberos User Service", component.ServiceOf[any]("org.apache.nifi.kerberos.KerberosUserService"), "Who to log in as with Kerberos.").
		Optional().Unsupported("the database drivers do not use Kerberos")
	p.user = component.Prop(s, "Database User", component.NonEmpty, "Who to log in as.").Optional().Environment()
	return p
}

func declarePassword(s *component.Spec) *component.Property[string] {
	return component.Prop(s, "Password", component.NonEmpty, "The user's password.").Optional().Sensitive().Environment()
}

func declareMinIdle(s *component.Spec) *component.Property[int] {
	return component.Prop(s, "Minimum Idle Connections", component.NonNegativeInt, "How many connections stay open when idle ones are closed.").Environment()
}

func (p *pool) declareLending(s *component.Spec, maxTotal string) {
	p.maxWait = component.Prop(s, "Max Wait Time", unlimited, "How long to wait for a connection while all are in use. -1 is no limit.").Default("500 millis").Environment()
	p.maxTotal = component.Prop(s, "Max Total Connections", component.Int, "The most connections that are open at once. A negative number is no limit.").Default(maxTotal).Environment()
	p.validation = component.Prop(s, "Validation Query", component.NonEmpty, "Run on each connection before it is lent. One on which it fails is replaced.").Optional().Environment()
}

func (p *pool) declareRest(s *component.Spec, limits func() limits) {
	p.tls = component.Prop(s, "SSL Context Service", service.TLS, "Turns TLS on, and gives the trusted authorities and any client certificate.").Optional()
	p.added = component.DynamicProp(s, "JDBC property name", component.String, "A setting of the driver, as in the URL. The prefix SENSITIVE. is dropped from its name.").
		Environment().MayBeSensitive().Plain(func(name string) bool { return strings.HasPrefix(name, sensitivePrefix) })
	s.Validate(p.validate)
	s.OnStart(func(context.Context) error { return p.start(limits()) })
	s.OnStop(p.stop)
	s.Verify("Establish Connection", func(ctx context.Context, _ expression.Attributes) (string, error) {
		if err := p.start(limits()); err != nil {
			return "", err
		}
		defer p.stop() //nolint:errcheck // the answer is known by then
		conn, err := p.Connect(ctx, nil)
		if err != nil {
			return "", err
		}
		defer conn.Close()
		return "Connected to " + conn.URI + ".", conn.PingContext(ctx)
	})
}
