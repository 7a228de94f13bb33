package reload

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/component"
)

var textService = component.Service("Text", "Holds a file.", func(s *component.Spec) *File[string] {
	return Declare(s, component.Prop(s, "File", component.File, "The file."), func(data []byte) (*string, error) {
		if text := string(data); text != "bad" {
			return &text, nil
		}
		return nil, errors.New("it is bad")
	})
})

// The clock in these tests is synctest's, so they take no time.
type rig struct {
	*testing.T
	path     string
	log      strings.Builder
	instance *component.Instance
}

func newRig(t *testing.T, content string) *rig {
	r := &rig{T: t, path: filepath.Join(t.TempDir(), "file")}
	r.write(content)
	r.instance, _ = textService.Configure(component.Config{Properties: map[string]string{"File": r.path}, Log: slog.New(slog.NewTextHandler(&r.log, nil))})
	t.Cleanup(func() { _ = r.instance.Stop() })
	return r
}

func (r *rig) write(content string) {
	if err := errors.Join(os.WriteFile(r.path, []byte(content), 0o600), os.Chtimes(r.path, time.Now(), time.Now())); err != nil {
		r.Error(err)
	}
}

func (r *rig) after(wait time.Duration, want string, errorsLogged int) {
	r.Helper()
	time.Sleep(wait)
	synctest.Wait()
	if got := *r.instance.Service.(*File[string]).Get(); got != want || strings.Count(r.log.String(), "level=ERROR") != errorsLogged {
		r.Fatalf("got %q, want %q and %d errors in:\n%s", got, want, errorsLogged, &r.log)
	}
}

func TestOnlyWholeGoodVersionsAreUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, "one")
		if err := r.instance.Start(t.Context()); err != nil {
			t.Fatal(err)
		}
		for i := range 10 {
			r.write(strings.Repeat("2", i+1))
			r.after(Interval*3/4, "one", 0)
		}
		r.after(2*Interval, "2222222222", 0)
		for i, spoil := range []func(){func() { r.write("bad") }, func() { r.write("") }, func() { _ = os.Remove(r.path) }} {
			spoil()
			r.after(10*Interval, "2222222222", i+1)
		}
		r.write("three")
		r.after(2*Interval, "three", 3)
	})
}

func TestAStartWaitsForTheWriter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, "ha")
		time.AfterFunc(Interval/2, func() { r.write("half and half") })
		if err := r.instance.Start(t.Context()); err != nil {
			t.Fatal(err)
		}
		r.after(0, "half and half", 0)
	})
}

func TestAFaultyFileFailsTheStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, "bad")
		if err := r.instance.Start(t.Context()); err == nil || err.Error() != "File "+r.path+": it is bad" {
			t.Errorf("got %v", err)
		}
	})
}

func TestRestDelaysTheLook(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, "one")
		r.instance.Service.(*File[string]).Rest = func() time.Duration { return time.Minute }
		if err := r.instance.Start(t.Context()); err != nil {
			t.Fatal(err)
		}
		r.write("second")
		r.after(time.Minute, "one", 0)
		r.after(Interval, "second", 0)
	})
}
