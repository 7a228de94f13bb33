package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/google/uuid"
	"golang.org/x/sys/unix"
)

// No system call removes a name only if it holds a certain file. So a file is first
// claimed: renamed to claimPrefix, a random number, a dash and its own name, where no
// producer will replace it. If that is too long, the part before its own name is a directory.
const (
	claimPrefix    = ".runnel.claim-"
	claimTagLength = len(claimPrefix) + 16 + len("-")
	maxNameLength  = 255
)

// liveClaims holds the tags of the claims that this process is at work on.
var liveClaims sync.Map

func isClaim(name string) bool {
	return len(name) >= claimTagLength && strings.HasPrefix(name, claimPrefix) && name[claimTagLength-1] == '-'
}

// ifUnchanged has act dispose of the file at a path, if it is still the version that
// was read. Any other version has data that is not in the flow yet.
func ifUnchanged(path string, read version, act func(claimed string) error) error {
	// Looking first only spares a newer file the two renames.
	now, err := stat(path)
	if err == nil && now.version == read {
		return claim(path, read, act)
	}
	return unlessGone(err)
}

func removeIfUnchanged(path string, read version) error { return ifUnchanged(path, read, os.Remove) }

// claim puts the file back if it is another version, or if act fails.
func claim(path string, read version, act func(claimed string) error) error {
	dir, name := filepath.Split(path)
	tag := fmt.Sprintf("%s%016x-", claimPrefix, rand.Uint64())
	liveClaims.Store(tag, nil)
	defer liveClaims.Delete(tag)

	claimed, nested := dir+tag+name, false
	err := rename(path, claimed, true)
	if errors.Is(err, unix.ENAMETOOLONG) {
		if err = os.Mkdir(dir+tag, fs.ModePerm); err == nil {
			defer os.Remove(dir + tag)
			claimed, nested = dir+tag+"/"+name, true
			err = rename(path, claimed, true)
		}
	}
	if err != nil {
		return unlessGone(err)
	}
	held := claimed
	if nested { // where a relative link no longer leads to its file
		if target, err := os.Readlink(claimed); err == nil && !filepath.IsAbs(target) {
			held = dir + target
		}
	}
	now, err := stat(held)
	if err == nil && now.version == read {
		if err = act(claimed); err == nil {
			return nil
		}
	}
	_, backErr := putBack(claimed, dir, name)
	return errors.Join(err, unlessGone(backErr))
}

// putBack ends a claim, under a like name if a newer file has taken the old one. dir ends in a slash.
func putBack(claimed, dir, name string) (path string, err error) {
	path = dir + name
	if err = rename(claimed, path, false); errors.Is(err, fs.ErrExist) {
		path = dir + uniqueName(name)
		err = rename(claimed, path, false)
	}
	return path, err
}

// uniqueName puts a UUID before the extension, in place of the end of a name that is too long for it.
func uniqueName(name string) string {
	extension := filepath.Ext(name)
	stem, tail := strings.TrimSuffix(name, extension), "-"+uuid.NewString()+extension
	tail = tail[:min(len(tail), maxNameLength-1)]
	if room := maxNameLength - len(tail); len(stem) > room {
		stem = strings.ToValidUTF8(stem[:room], "")
	}
	return stem + tail
}

// releaseClaims puts back the files that a crash left claimed in a directory, whose path ends in a slash.
func releaseClaims(ctx context.Context, log *slog.Logger, dir string) error {
	var errs []error
	release := func(claimed, name string) {
		path, err := putBack(claimed, dir, name)
		if err == nil {
			log.Warn("put back a file whose removal was cut short; it may be in the flow already", "path", path)
		}
		errs = append(errs, unlessGone(err))
	}
	err := eachEntry(ctx, dir, func(entry fs.DirEntry) {
		if !isAbandonedClaim(entry.Name()) {
			return
		}
		path := dir + entry.Name()
		if name := entry.Name()[claimTagLength:]; name != "" {
			release(path, name)
			return
		}
		err := eachEntry(ctx, path, func(inner fs.DirEntry) { release(join(path, inner.Name()), inner.Name()) })
		errs = append(errs, unlessGone(cmp.Or(err, unix.Rmdir(path))))
	})
	return errors.Join(append(errs, err)...)
}

// isAbandonedClaim is also true of another process's claim in the instant that it
// lasts. Putting that back costs a duplicate at worst.
func isAbandonedClaim(name string) bool {
	if !isClaim(name) {
		return false
	}
	_, live := liveClaims.Load(name[:claimTagLength])
	return !live
}

func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
