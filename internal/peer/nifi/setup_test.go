//go:build unix

package nifi

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

// withMaven enters an empty module in which mvn is the given script.
func withMaven(t *testing.T, script string) (root string) {
	root = t.TempDir()
	write(t, filepath.Join(root, "go.mod"), "")
	write(t, filepath.Join(root, "bin", "mvn"), "#!/bin/sh\n"+script)
	t.Setenv("PATH", filepath.Join(root, "bin")+":"+os.Getenv("PATH"))
	t.Setenv("NIFI_HOME", "")
	t.Chdir(filepath.Join(root, "bin"))
	return root
}

func TestHomeIsAssembledOnce(t *testing.T) {
	root := withMaven(t, `rm "$0"; mkdir -p nifi/lib nifi/conf; touch nifi/conf/nifi.properties nifi/conf/bootstrap.conf`)
	for range 2 {
		if home, err := Home(t.Context()); err != nil || home != filepath.Join(root, ".peers", "nifi") {
			t.Fatalf("Home = %q, %v", home, err)
		}
	}
}

func TestHomeNamesTheWayOutWhenArtifactsAreMissing(t *testing.T) {
	root := withMaven(t, `mkdir nifi; echo "[ERROR] Could not find artifact nifi-runtime"; exit 1`)
	_, err := Home(t.Context())
	wantError(t, err, "set NIFI_HOME", "Could not find artifact nifi-runtime")
	if left, _ := os.ReadDir(filepath.Join(root, ".peers")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestHomeRefusesADirectoryWithoutNiFi(t *testing.T) {
	t.Setenv("NIFI_HOME", t.TempDir())
	_, err := Home(t.Context())
	wantError(t, err, "NIFI_HOME", "not a NiFi installation")
}

func TestStartReportsWhyNiFiDied(t *testing.T) {
	home, jdk := t.TempDir(), t.TempDir()
	for _, name := range confFiles {
		write(t, filepath.Join(home, "conf", name), "")
	}
	write(t, filepath.Join(jdk, "bin", "java"), "#!/bin/sh\n"+
		`[ "$1" = -version ] && echo 'openjdk version "21.0.1"' && exit; echo "no room for $2"; exit 3`)
	t.Setenv("JAVA_HOME", jdk)
	_, err := Start(t.Context(), Options{Dir: t.TempDir(), Home: home, Heap: "9g"})
	wantError(t, err, "exit status 3", "no room for -Xmx9g")
}

func TestJavaRelease(t *testing.T) {
	for banner, want := range map[string]int{
		`openjdk version "21.0.10-internal" 2026-01-20`:               21,
		"Picked up JAVA_TOOL_OPTIONS: -Xmx1g\nopenjdk version \"25\"": 25,
		`java version "1.8.0_402"`:                                    1,
		"no such command":                                             0,
	} {
		if got := javaRelease([]byte(banner)); got != want {
			t.Errorf("javaRelease(%q) = %d, want %d", banner, got, want)
		}
	}
}

func TestSetProperties(t *testing.T) {
	got := setProperties("# a=0\r\na = 1\r\na.b=2\r\nlast=3", map[string]string{"a": "", "dir": `c:\x`})
	if want := "# a=0\na.b=2\nlast=3\na=\ndir=c:\\\\x\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOptionsFollowTheLaunchersArguments(t *testing.T) {
	got := jvmArgs("lib.dir=./lib\n#java.arg.debug=-agentlib\njava.arg.3=-Xmx1g\r\njava.arg.x=-Da=b\n",
		Options{Heap: "2g", TimeZone: "UTC", JVMArgs: []string{"-Xint"}})
	if want := []string{"-Xmx1g", "-Da=b", "-Xms2g", "-Xmx2g", "-Duser.timezone=UTC", "-Xint"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
