// Command release builds the files that seq is handed out in: archives, npm packages, Debian packages
// and the VS Code extension, each with the licence and the notices of what it contains, and their checksums.
// Run it from the repository's root.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/pflag"

	"seq/lang/fileio"
)

const summary = "A small language for browser sequences, with its checker, runner and language server"

// kinds are what a release consists of.
var kinds = []string{"archive", "npm", "deb", "vsix"}

// options says what to build.
type options struct {
	// root is the checkout.
	root, out        string
	platforms, kinds []string
	// npmScope, if set, makes the npm packages fit for publishing under it.
	npmScope   string
	buildFlags []string
}

func main() {
	o := options{root: ".", buildFlags: []string{"-trimpath"}}
	pflag.StringVar(&o.out, "out", "dist", "the `folder` to write to")
	pflag.StringSliceVar(&o.platforms, "platform", []string{
		"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64",
	}, "what to build for")
	pflag.StringSliceVar(&o.kinds, "only", kinds, "the `kinds` of file to build")
	pflag.StringVar(&o.npmScope, "npm-scope", "", "make the npm packages for publishing under this `@scope`, not for installing from files")
	pflag.Parse()
	log.SetFlags(0)
	if err := build(o); err != nil {
		log.Fatal("release: ", err)
	}
}

// release is one that is being written.
type release struct {
	options
	version string
	licence file
	sums    []byte
}

var scopePattern = regexp.MustCompile(`^(@[a-z0-9][a-z0-9._-]*)?$`)

func build(o options) error {
	for _, kind := range o.kinds {
		if !slices.Contains(kinds, kind) {
			return fmt.Errorf("--only takes %v, not %q", kinds, kind)
		}
	}
	if !scopePattern.MatchString(o.npmScope) {
		return fmt.Errorf("--npm-scope is written as @acme, not %q", o.npmScope)
	}
	targets, err := targetsOf(o.root, o.platforms)
	if err != nil {
		return err
	}
	r, err := newRelease(o)
	if err != nil {
		return err
	}
	// It comes first because it is quick, and the likeliest to lack something.
	if err := r.write("vsix", "seq.vsix", r.vsix); err != nil {
		return err
	}
	if err := r.write("npm", npmFile("seq"), func() ([]byte, error) { return r.npmPicker(targets) }); err != nil {
		return err
	}
	for _, t := range targets {
		if err := r.writeFor(t); err != nil {
			return err
		}
	}
	return fileio.WriteAtomic(filepath.Join(o.out, "SHA256SUMS"), r.sums)
}

// newRelease takes the version from the extension's manifest, which a test holds to the program's own.
func newRelease(o options) (*release, error) {
	manifest, err := readManifest(filepath.Join(o.root, extensionFolder))
	if err != nil {
		return nil, fmt.Errorf("%w; run this from the repository's root", err)
	}
	licence, err := os.ReadFile(filepath.Join(o.root, "LICENSE"))
	return &release{options: o, version: manifest.Version, licence: file{"LICENSE", 0o644, licence}}, err
}

// manifest is what is needed of a package.json.
type manifest struct {
	Name, DisplayName, Description, Version, Publisher string
	Categories                                         []string
	Engines                                            map[string]string
}

func readManifest(folder string) (m manifest, err error) {
	data, err := os.ReadFile(filepath.Join(folder, "package.json"))
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	return m, err
}

// writeFor writes the files that hold the program for one platform.
func (r *release) writeFor(t target) error {
	if !slices.ContainsFunc(r.kinds, func(kind string) bool { return kind != "vsix" }) {
		return nil
	}
	program, err := t.build(r.buildFlags)
	if err != nil {
		return err
	}
	notices, err := t.notices()
	if err != nil {
		return err
	}
	c := contents{program, r.licence, file{"NOTICES", 0o644, notices}}
	name, pack := "seq-"+t.system+"-"+t.arch+".tar.gz", asTarGz
	if t.system == "windows" {
		name, pack = "seq-"+t.system+"-"+t.arch+".zip", asZip
	}
	if err := r.write("archive", name, func() ([]byte, error) { return pack([]file{c.program, c.licence, c.notices}) }); err != nil {
		return err
	}
	if err := r.write("npm", npmFile(t.npmName()), func() ([]byte, error) { return r.npmProgram(t, c) }); err != nil {
		return err
	}
	if t.system != "linux" {
		return nil
	}
	return r.write("deb", debName+"_"+r.version+"_"+t.arch+".deb", func() ([]byte, error) { return r.deb(t, c) })
}

// contents is what every package of the program holds.
type contents struct{ program, licence, notices file }

// write makes a file, if its kind is wanted.
func (r *release) write(kind, name string, content func() ([]byte, error)) error {
	if !slices.Contains(r.kinds, kind) {
		return nil
	}
	data, err := content()
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	path := filepath.Join(r.out, name)
	if err := fileio.WriteAtomic(path, data); err != nil {
		return err
	}
	log.Println("wrote", path)
	r.sums = fmt.Appendf(r.sums, "%x  %s\n", sha256.Sum256(data), name)
	return nil
}
