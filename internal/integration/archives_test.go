//go:build integration

package integration

import (
	"os/exec"
	"strings"
	"testing"
)

// inShell runs a fixed script in a folder.
func inShell(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", script)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s\n%v: %s", script, err, output)
	}
}

const makeTree = `mkdir -p in out tree/docs "tree/$(printf 'd%.0s' {1..120})"; cd tree
seq 200000 > docs/numbers.txt; head -c 300000 /dev/urandom > "docs/Grüße und mehr.bin"; : > empty
for long in ddd*; do echo deep > "$long/$long.txt"; done
ln docs/numbers.txt linked.txt; truncate -s 2M sparse; echo end >> sparse
`

const unpackingFlow = `processors:
  Read: {type: GetFile, properties: {Input Directory: in}, to: Identify}
  Identify: {type: IdentifyMimeType, to: Decompress}
  Decompress:
    type: ModifyCompression
    properties: {Input Compression Strategy: use mime.type attribute, Unknown MIME Type Routing: success}
    to: {success: Identify again, failure: Reject}
  Identify again: {type: IdentifyMimeType, to: Unpack}
  Unpack:
    type: UnpackContent
    properties: {Password: open sesame}
    to: {success: NEXT, failure: Reject}
    terminate: original
  Reject: {type: PutFile, properties: {Directory: rejected}, terminate: [success, failure]}
  Write: {type: PutFile, properties: {Directory: "out/${path}"}, terminate: [success, failure]}
`

func TestWhatTarAndZipWriteIsUnpacked(t *testing.T) {
	for name, command := range map[string]string{
		"GNU tar, gzipped": "tar --format=gnu -Sczf ../in/a.tgz .",
		"pax":              "tar --format=pax -Scf ../in/a.tar *",
		"zip":              "zip -qr ../in/a.zip .",
		"zip, stored":      "zip -qr0 ../in/a.zip .",
		"zip, bzip2":       "zip -qr -Z bzip2 ../in/a.zip .",
		"zip, to a pipe":   "zip -qr - . | cat > ../in/a.zip",
		"Zip64":            "zip -qr -fz ../in/a.zip .",
		"zip, encrypted":   "zip -qr -P 'open sesame' ../in/a.zip .",
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			inShell(t, dir, makeTree+command+"\nfor a in ../in/*; do head -c 200000 $a > ../cut; done; cp ../cut ../in/cut")
			start(t, dir, strings.Replace(unpackingFlow, "NEXT", "Write", 1), "--until-idle").succeeds(t)
			inShell(t, dir, "diff -r tree out; cmp cut rejected/cut")
		})
	}
}

func TestTarAndUnzipReadWhatIsUnpackedAndMergedAgain(t *testing.T) {
	for format, commands := range map[string][2]string{
		"TAR": {"tar -cf ../in/a.tar *", "tar -xf out/a.tar -C again"},
		"ZIP": {"zip -qr ../in/a.zip .", "LC_ALL=C.UTF-8 unzip -q out/a.zip -d again"},
	} {
		t.Run(format, func(t *testing.T) {
			dir := t.TempDir()
			inShell(t, dir, makeTree+commands[0])
			start(t, dir, strings.Replace(unpackingFlow, "NEXT", "Merge", 1)+`  Merge:
    type: MergeContent
    properties: {Merge Strategy: Defragment, Keep Path: "true", Merge Format: `+format+`}
    to: {merged: Write, failure: Reject}
    terminate: original
`, "--until-idle").succeeds(t)
			inShell(t, dir, "mkdir again; "+commands[1]+"; diff -r tree again")
		})
	}
}
