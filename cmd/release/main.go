// Command release builds the archives that seq is handed out in: a static binary for each
// platform, with the licence, the notices of its dependencies, and checksums.
// Run it from the repository's root.
package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"seq/lang/fileio"
)

func main() {
	out := pflag.String("out", "dist", "the `folder` to write to")
	platforms := pflag.StringSlice("platform", []string{
		"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64",
	}, "what to build for")
	pflag.Parse()
	log.SetFlags(0)
	if err := release(".", *out, *platforms, "-trimpath"); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(root, out string, platforms []string, buildFlags ...string) error {
	var sums []byte
	for _, platform := range platforms {
		system, arch, ok := strings.Cut(platform, "/")
		if !ok {
			return fmt.Errorf("a platform is written SYSTEM/ARCH, not %q", platform)
		}
		files, err := target{root, system, arch}.contents(buildFlags)
		if err != nil {
			return err
		}
		name, pack := "seq-"+system+"-"+arch+".tar.gz", asTarGz
		if system == "windows" {
			name, pack = "seq-"+system+"-"+arch+".zip", asZip
		}
		archive, err := pack(files)
		if err == nil {
			err = fileio.WriteAtomic(filepath.Join(out, name), archive)
		}
		if err != nil {
			return err
		}
		log.Println("wrote", filepath.Join(out, name))
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return fileio.WriteAtomic(filepath.Join(out, "SHA256SUMS"), sums)
}

// target is the checkout, and a platform to build it for.
type target struct{ root, system, arch string }

func (t target) goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = t.root, os.Stderr
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.arch)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s for %s/%s: %w", args[0], t.system, t.arch, err)
	}
	return string(out), nil
}

func (t target) contents(buildFlags []string) ([]file, error) {
	scratch, err := os.MkdirTemp("", "seq-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	program := "seq"
	if t.system == "windows" {
		program += ".exe"
	}
	args := append([]string{"build", "-ldflags=-s -w", "-o", filepath.Join(scratch, program)}, buildFlags...)
	if _, err := t.goCommand(append(args, "./cmd/seq")...); err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(filepath.Join(scratch, program))
	if err != nil {
		return nil, err
	}
	licence, err := os.ReadFile(filepath.Join(t.root, "LICENSE"))
	if err != nil {
		return nil, err
	}
	notices, err := t.notices()
	return []file{{program, 0o755, binary}, {"LICENSE", 0o644, licence}, {"NOTICES", 0o644, notices}}, err
}
