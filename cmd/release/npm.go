package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"maps"
)

// One npm package holds the program for each platform, and another depends on them all as optional:
// npm installs only the one that fits, and no script has to run.

//go:embed npm/seq.js
var npmLauncher []byte

// inNode spells the systems and processors that Node names otherwise than Go.
var inNode = map[string]string{"windows": "win32", "amd64": "x64", "386": "ia32"}

func nodeName(name string) string { return cmp.Or(inNode[name], name) }

func (t target) npmName() string { return "seq-" + nodeName(t.system) + "-" + nodeName(t.arch) }

func npmFile(name string) string { return "npm/" + name + ".tgz" }

func (r *release) scoped(name string) string { return cmp.Or(r.npmScope, "@seq") + "/" + name }

// npmPicker is the package that people install. Without a scope of the publisher's own it names the
// others as files beside it, so that npm asks no registry for a name that a stranger may hold.
func (r *release) npmPicker(targets []target) ([]byte, error) {
	programs := map[string]string{}
	for _, t := range targets {
		programs[r.scoped(t.npmName())] = r.version
		if r.npmScope == "" {
			programs[r.scoped(t.npmName())] = "file:" + t.npmName() + ".tgz"
		}
	}
	fields := map[string]any{"bin": map[string]string{"seq": "seq.js"}, "optionalDependencies": programs}
	return r.npmPackage("seq", fields, file{"seq.js", 0o755, npmLauncher}, r.licence)
}

func (r *release) npmProgram(t target, c contents) ([]byte, error) {
	// Yarn would otherwise keep the program inside a zip file, where it cannot be started.
	fields := map[string]any{"os": []string{nodeName(t.system)}, "cpu": []string{nodeName(t.arch)}, "preferUnplugged": true}
	return r.npmPackage(t.npmName(), fields, c.program.in("bin"), c.licence, c.notices)
}

func (r *release) npmPackage(name string, more map[string]any, files ...file) ([]byte, error) {
	fields := map[string]any{"name": r.scoped(name), "version": r.version, "description": summary, "license": "MIT"}
	if r.npmScope == "" {
		fields["private"] = true
	}
	maps.Copy(fields, more)
	text, err := json.MarshalIndent(fields, "", "  ")
	if err != nil {
		return nil, err
	}
	return asTarGz(allIn("package", append(files, file{"package.json", 0o644, text})))
}
