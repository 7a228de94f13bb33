package grok

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "runnel.example/runnel/internal/rapidseed"
)

func mustCompile(t testing.TB, expression string) *Expression {
	t.Helper()
	e, err := Defaults().Compile(expression, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// captured lists the captures of the first match.
func captured(e *Expression, text string) string {
	m := e.Regexp.Matcher(text)
	if found, _ := m.Find(); !found {
		return "no match"
	}
	var parts []string
	for _, c := range e.Captures {
		parts = append(parts, c.Name+"="+c.Value(m).String())
	}
	return strings.Join(parts, " ")
}

// Each pattern has texts with what it finds first in angle quotes.
var examples = map[string][]string{
	"DATA": {"«»a"}, "GREEDYDATA": {"«a b»"}, "NOTSPACE": {" «a,b» c"}, "SPACE": {"« \t»a"}, "WORD": {"-«a_1»-"},
	"QUOTEDSTRING": {`a «"b \" c"» "d"`, "«''»", "«`a`»", `"a`}, "QS": {`«""»`}, "USERNAME": {"«a.b-c_1»@"}, "USER": {"«-» "},
	"UUID": {"«0a1b2c3d-0000-4000-8000-00AABBCCDDEE»"}, "INT": {"«-12».5"}, "NONNEGINT": {"a1 «0»"}, "POSINT": {"0 01 «10»"},
	"BASE10NUM": {"«-.5»", "«+1».", "«1.25».3"}, "NUMBER": {"«12»ms"}, "BASE16NUM": {"«0xfF»g"}, "BASE16FLOAT": {"«0x1f.a» "},
	"CISCOMAC": {"«000d.60af.1b61»"}, "COMMONMAC": {"«00:0d:60:af:1b:61»"}, "WINDOWSMAC": {"«00-0D-60-AF-1B-61»"}, "MAC": {"«000d.60af.1b61»"},
	"IPV4": {"«255.0.10.199»:80", "256.1.1.1", "1.1.1.256"}, "IPV6": {"«fe80::1%eth0» up", "«::»", "1:2:3"}, "IP": {"«::ffff:1.2.3.4»", "«1.2.3.4»"},
	"HOSTNAME": {"«a-1.example.com.»/"}, "HOST": {"«a» b"}, "IPORHOST": {"«10.0.0.1» "}, "HOSTPORT": {"«a.b:80»"},
	"UNIXPATH": {`«/a/b\ c/» d`}, "WINPATH": {`«C:\a b\c»?`, `«\\host\share»`}, "PATH": {"«/a.txt»"}, "TTY": {"«/dev/pts/3»", "«/dev/ttyS0»"},
	"URIPROTO": {"«svn+ssh»:"}, "URIHOST": {"«a:8080»/"}, "URIPATH": {"«/a/b;c»?d"}, "URIPARAM": {"«?a[]=b&c» "}, "URIPATHPARAM": {"«/a?b» "},
	"URI":  {"«https://u:p@a.b:1/c?d=e» ", "«file:///a»"},
	"YEAR": {"«2027»1", "«27»1"}, "MONTH": {"«June» ", "«Sep»,", "Janu"}, "MONTHNUM": {"«09»"}, "MONTHNUM2": {"«12»"}, "MONTHDAY": {"«31»", "«3»2", "«07»"},
	"DAY": {"«Monday»", "«Tue»s"}, "HOUR": {"«23»", "«2»4"}, "MINUTE": {"«59»", "60"}, "SECOND": {"«05,123»", "«60»"}, "TZ": {"«PDT»"},
	"ISO8601_SECOND": {"«60»"}, "ISO8601_TIMEZONE": {"«+0100»", "«-05:30»", "«Z»"}, "TIME": {"«9:04:05.1»", "09:04"},
	"DATE_EU": {"«31.12.2027»"}, "DATE_US_MONTH_DAY_YEAR": {"«12/31/27»"}, "DATE_US_YEAR_MONTH_DAY": {"«2027-12-31»"}, "DATE_US": {"«2027/12/31»"},
	"DATE": {"«31.12.2027»"}, "DATESTAMP": {"«12/31/2027 15:04:05»"}, "DATESTAMP_EVENTLOG": {"«20271231150405»"},
	"DATESTAMP_OTHER": {"«Sat Jan 2 15:04:05 UTC 2027»"}, "DATESTAMP_RFC822": {"«Sat Jan 2 2027 15:04:05 EST»"},
	"DATESTAMP_RFC2822": {"«Sat, 02 Jan 2027 15:04:05 +0100»"}, "HTTPDATE": {"[«02/Jan/2027:15:04:05 -0500»]"}, "SYSLOGTIMESTAMP": {"«Jan  2 15:04:05»"},
	"TIMESTAMP_ISO8601": {"«2027-12-31T23:59:60.5+01:00»", "«2027-1-2 15:04» a"}, "LOGLEVEL": {"«WARNING»", "«Error»", "«FINEST»", "«emerg»"},
	"PROG": {"«postfix/smtpd»["}, "SYSLOGPROG": {"«cron[7]»:"}, "SYSLOGHOST": {"«gate» "}, "SYSLOGFACILITY": {"«<4.6>»"},
	"SYSLOGBASE":        {"«Jan  2 15:04:05 <4.6> gate cron[7]:» a"},
	"COMMONAPACHELOG":   {`«2001:db8::1 - - [02/Jan/2027:15:04:05 +0000] "-" 400 0»`},
	"COMBINEDAPACHELOG": {`«a.b - c [02/Jan/2027:15:04:05 +0000] "GET / HTTP/1.1" 200 - "" "d"»`},
}

func TestEveryDefaultPattern(t *testing.T) {
	for name := range Defaults() {
		if examples[name] == nil {
			t.Errorf("%s has no example", name)
		}
	}
	for name, texts := range examples {
		re := mustCompile(t, "%{"+name+"}").Regexp
		for _, want := range texts {
			if got, err := re.ReplaceFirst(strings.NewReplacer("«", "", "»", "").Replace(want), "«$0»"); got != want {
				t.Errorf("%s finds %s, want %s (%v)", name, got, want, err)
			}
		}
	}
}

func TestAnyAddressIsFoundWhole(t *testing.T) {
	e := mustCompile(t, "%{IP:ip}")
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{4, 16, 16}).Draw(t, "size")
		a, _ := netip.AddrFromSlice(rapid.SliceOfN(rapid.OneOf(rapid.Just[byte](0), rapid.Just[byte](0), rapid.Byte()), size, size).Draw(t, "bytes"))
		for _, text := range []string{a.String(), a.StringExpanded()} {
			if got := captured(e, "to "+text+" now"); got != "ip="+text {
				t.Fatalf("%s gives %s", text, got)
			}
		}
	})
}

func TestCaptures(t *testing.T) {
	for _, c := range [][3]string{
		{`%{INT:a.b} %{INT:[c][d]} %{INT:UNWANTED} %{INT}`, "1 2 3 4", "a.b=1 [c][d]=2"},
		{`%{QS:a} %{GREEDYDATA:b}`, `'x' "y" "z"`, `a=x b="y" "z"`},
		{`%{GREEDYDATA:a}`, `"`, `a="`},
		{`%{INT:a} %{INT:a}(?: %{INT:a})?`, "1 2", "a=[1, 2, null]"},
		{`%{2}(?<n>[%{}]) %{ID:i=\d+}-%{ID:j}`, "%%{ 1-2", "n={ i=1 j=2"},
		{`(?<q>["'])%{DATA:a}\k<q>`, `"it's"`, `q=" a=it's`},
	} {
		if got := captured(mustCompile(t, c[0]), c[1]); got != c[2] {
			t.Errorf("%s on %s gives %s", c[0], c[1], got)
		}
	}
}

func TestConversions(t *testing.T) {
	for _, c := range [][3]string{
		{"long", "007", "7"}, {"int", "", ""}, {"int", "7.9", "error"}, {"boolean", "maybe", "error"},
		{"date", "2027-01-02T15:04:05.250+01:00", "2027-01-02T14:04:05.25Z"}, {"datetime;dd.MM.yyyy HH:mm", "02.01.2027 15:04", "2027-01-02T15:04:00Z"},
	} {
		e := mustCompile(t, "%{GREEDYDATA:a:"+c[0]+"}")
		m := e.Regexp.Matcher(c[1])
		_, _ = m.Find()
		v, err := e.Captures[0].Conversion.Convert(e.Captures[0].Value(m))
		got := v.String()
		if err != nil {
			got = "error"
		} else if v.Kind().IsTemporal() {
			got = v.Time(time.UTC).Format(time.RFC3339Nano)
		}
		if got != c[2] {
			t.Errorf("%s as %s gives %s, %v", c[1], c[0], got, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	text := "LOOP a%{BACK}\nBACK %{LOOP}\nP0 x\n"
	for i := range 40 {
		text += fmt.Sprintf("P%d %%{P%d}%%{P%[2]d}\n", i+1, i)
	}
	patterns, err := Defaults().With(text)
	if err != nil {
		t.Fatal(err)
	}
	for expression, want := range map[string]string{
		"%{LOOP}": "refers to itself", "%{P40}": "longer than 1 MB", "%{INT:a:number}": "none of the types",
		"%{INT:a:int:x}": "takes no pattern", "%{INT:a} (b": "no closing ), at `(b`", "%{INT:a": "must start a count",
	} {
		if _, err := patterns.Compile(expression, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", expression, err)
		}
	}
	if _, err := Defaults().With("A a\npatterns/mine.txt"); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v", err)
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`A (a|%{INT:n:int})+`, `^%{A:a} %{B:b=\w}(?<c>.)`, "a1 bc")
	f.Fuzz(func(t *testing.T, definitions, expression, text string) {
		patterns, err := Defaults().With(definitions)
		if err != nil || len(text) > 12 { // a longer text could keep a pattern busy until its timeout
			return
		}
		if e, err := patterns.Compile(expression, Options{Unnamed: true}); err == nil {
			if first := captured(e, text); first != captured(e, text) {
				t.Fatal("two matches differ")
			}
		}
	})
}
