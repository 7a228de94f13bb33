package dbpool

import (
	"crypto/tls"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func TestConformance(t *testing.T) { componenttest.Conformance(t, All...) }

func TestURLs(t *testing.T) {
	for _, test := range []struct {
		url, uri, password string
		security           security
	}{
		{"jdbc:postgresql://db/shop", "jdbc:postgresql://db/shop", "", preferred},
		{"jdbc:postgresql:shop", "jdbc:postgresql://localhost/shop", "", preferred},
		{"jdbc:postgresql://db:5432/?ssl", "jdbc:postgresql://db:5432/", "", checked},
		{"jdbc:postgresql://a,[::1]:26257/x?sslmode=disable&ApplicationName=t&reWriteBatchedInserts=true&user=u&password=s%26cret", "jdbc:postgresql://a,[::1]:26257/x", "s&cret", plain},
		{"jdbc:postgresql://db/x?ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory", "jdbc:postgresql://db/x", "", unchecked},
		{"jdbc:mysql://db:3306", "jdbc:mysql://db:3306/", "", preferred},
		{"jdbc:mysql://u:se@cret@db/x?useSSL=false&serverTimezone=UTC", "jdbc:mysql://db/x", "se@cret", plain},
		{"jdbc:mysql://db/x?useSSL=true", "jdbc:mysql://db/x", "", checked},
		{"jdbc:mariadb:sequential://a,b/x?sslMode=verify-ca", "jdbc:mariadb://a,b/x", "", anyName},
		{"jdbc:sqlserver://;serverName=db;port=3342;databaseName=shop", "jdbc:sqlserver://db:3342;databaseName=shop", "", checked},
		{`jdbc:sqlserver://db\sales;password={se;}}cret};trustServerCertificate=true;database=x;`, "jdbc:sqlserver://db;databaseName=x", "se;}cret", unchecked},
		{"jdbc:oracle:thin:@//db/orcl", "jdbc:oracle:thin:@//db:1521/orcl", "", plain},
		{"jdbc:oracle:thin:scott/secret@db:1522:XE", "jdbc:oracle:thin:@//db:1522/XE", "secret", plain},
		{"jdbc:oracle:thin:@(DESCRIPTION=(ADDRESS=(PROTOCOL=tcps)(HOST=db)(PORT=2484))(CONNECT_DATA=(SERVICE_NAME=a.b)))", "jdbc:oracle:thin:@//db:2484/a.b", "", checked},
		{"jdbc:clickhouse://db:8123/logs?password=secret", "jdbc:clickhouse://db:8123/logs", "secret", plain},
		{"jdbc:ch:https://db/logs", "jdbc:ch://db/logs", "", checked},
		{"jdbc:sqlite::memory:", "jdbc:sqlite::memory:", "", plain},
		{"jdbc:sqlite:file:/data/a.db?mode=ro", "jdbc:sqlite:file:/data/a.db", "", plain},
	} {
		got, err := parseURL(test.url, settings{}, false)
		if err != nil {
			t.Errorf("%s: %v", test.url, err)
			continue
		}
		if got.uri != test.uri || got.password != test.password || got.security != test.security {
			t.Errorf("%s gives %s, the password %q and security %d", test.url, got.uri, got.password, got.security)
		}
		// Opening connects to nothing, but has the driver check what it is given.
		if db, err := got.open(new(tls.Config)); err != nil || db.Close() != nil {
			t.Errorf("%s: %v", test.url, err)
		}
	}
}

func TestRefusedURLs(t *testing.T) {
	for url, want := range map[string]string{
		"postgres://u:secret@db/x":                                   "jdbc:",
		"jdbc:h2:mem:x;PASSWORD=secret":                              "no driver",
		"jdbc:postgresql://db/x?socketFactory=a.B&password=secret":   "socketFactory",
		"jdbc:postgresql://db/x?sslfactory=a.B":                      "sslfactory",
		"jdbc:postgresql://db/x?sslrootcert=/some/file":              "SSL Context Service",
		"jdbc:postgresql://db/x?passfile=/some/file":                 "passfile",
		"jdbc:postgresql://db/x?loggerFile=/some/file":               "loggerFile",
		"jdbc:postgresql://%2Fsome%2Fsocket/x":                       "host",
		"jdbc:postgresql://db:99999/x":                               "port",
		"jdbc:postgresql://db/x;password=secret":                     `"?"`,
		"jdbc:postgresql://db/x?password=a&secret9":                  "no driver knows",
		"jdbc:mysql://db/x?allowLoadLocalInfile=true":                "allowLoadLocalInfile",
		"jdbc:mysql://db/x?allowAllFiles=true":                       "allowAllFiles",
		"jdbc:mysql://address=(host=db)(password=secret)/x":          "host",
		"jdbc:mysql://db/x?connectTimeout=secret":                    "whole number",
		"jdbc:sqlserver://db;integratedSecurity=true":                "integratedSecurity",
		"jdbc:sqlserver://db;trustStore=/some/file;password=secret":  "SSL Context Service",
		"jdbc:oracle:oci:u/secret@alias":                             "thin",
		"jdbc:oracle:thin:u/secret@alias?TNS_ADMIN=/some/directory":  "tnsnames",
		"jdbc:sqlite:a.db?enable_load_extension=true":                "enable_load_extension",
		"jdbc:sqlite:file:a.db?_pragma=temp_store_directory('/etc')": "_pragma",
	} {
		if _, err := parseURL(url, settings{}, false); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gives %v, want %q and no password", url, err, want)
		}
	}
	if _, err := parseURL("jdbc:postgresql://db/x?sslmode=disable", settings{}, true); err == nil {
		t.Error("an SSL Context Service goes unused")
	}
}

func TestASensitiveNameNeedsASensitiveProperty(t *testing.T) {
	config := component.Config{Properties: map[string]string{"Database Connection URL": "jdbc:mysql://db/x", "SENSITIVE.password": "se${cret"}}
	if _, problems := DBCPConnectionPool.Configure(config); len(problems) != 1 {
		t.Errorf("the problems are %v", problems)
	}
	config.SensitiveDynamic = []string{"SENSITIVE.password"}
	if in, problems := DBCPConnectionPool.Configure(config); problems != nil || in.Service.(*pool).target.password != "se${cret" {
		t.Errorf("the problems are %v", problems)
	}
}

func FuzzURL(f *testing.F) {
	for _, seed := range []string{"jdbc:postgresql://u:p@a:1,b/x?ssl", `jdbc:sqlserver://a\b:1;c={d}}};`, "jdbc:oracle:thin:u/p@(ADDRESS=(HOST=a))(SID=b)", "jdbc:ch:https://a?b", "jdbc:sqlite:file://a?mode=ro"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, url string) {
		if got, err := parseURL(url, settings{}, false); err == nil && got.vendor != "SQLite" && got.vendor != "SQL Server" && strings.Contains(got.uri, "=") {
			t.Errorf("the URI %s has a setting", got.uri)
		}
	})
}
