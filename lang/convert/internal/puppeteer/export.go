// Package puppeteer writes sequences as tests for `node --test` that drive Chrome through puppeteer-core.
package puppeteer

import (
	"cmp"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/workspace"
)

// Export writes a test file for each file that holds roots, a module for each file whose blocks other
// files use, and the support file. With an error among the diagnostics, it gives no files.
func Export(roots []*ir.Sequence, options jsgen.Options) ([]jsgen.File, []diag.Diagnostic) {
	options.Before = nil
	e := jsgen.NewExport(roots, options, jsgen.Dialect{
		Table: steps, TestEnding: ".test.js", ModuleEnding: ".js", SupportFile: SupportFile,
		Reserved: jsgen.ReservedNames(supportText(), "assert"),
		// Node reads a specifier as a URL.
		Specifier: strings.NewReplacer("%", "%25", "#", "%23", "?", "%3F").Replace,
		NewTarget: func(f *jsgen.Func) jsgen.Target { return block{f} },
	})
	settings := settingsOf(options.Config)
	for _, m := range e.Modules {
		if len(settings) > 0 && len(m.Tests) > 0 {
			m.Preamble = m.Support("configure", jsgen.Object(settings...)).Text + ";"
		}
	}
	files, found := e.Files()
	if diag.HasErrors(found) {
		return nil, found
	}
	return append(files, jsgen.File{Path: SupportFile, Text: supportText()}), found
}

func settingsOf(config workspace.Config) (settings []jsgen.Entry) {
	add := func(key string, value jsgen.Code) { settings = append(settings, jsgen.Entry{Key: key, Value: value}) }
	if base, found := jsgen.Address(config, "baseUrl", "server.url"); found {
		add("baseUrl", base)
	}
	if config.TestIDAttribute != "" {
		add("testIdAttribute", jsgen.Setting(config, "testIdAttribute", config.TestIDAttribute))
	}
	if size := config.Viewport; size != (workspace.Viewport{}) {
		add("width", jsgen.Number(float64(cmp.Or(size.Width, 1280))))
		add("height", jsgen.Number(float64(cmp.Or(size.Height, 720))))
	}
	if limit := config.Timeouts.Target; limit > 0 {
		add("targetTimeout", jsgen.Number(float64(limit.Milliseconds())))
	}
	return append(settings, jsgen.SupportSettings(config)...)
}

// unmetSetting names a table of seq.toml that changes what a run does, and that an exported test cannot follow; or it is empty.
func unmetSetting(config workspace.Config) string {
	switch {
	case len(config.Projects) > 0:
		return "[projects]"
	case config.Engine == schema.Firefox:
		return "engine"
	case len(config.Origins) > 0:
		return "[origins]"
	case len(config.Emulate) > 0:
		return "[emulate]"
	case len(config.Policy.AllowOrigins)+len(config.Policy.DenyOrigins) > 0 || config.Policy.ReadOnly:
		return "[policy]"
	case config.Before != "":
		return "[suite] before"
	}
	return ""
}
