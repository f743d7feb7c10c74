package puppeteer

import (
	"embed"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"seq/lang/convert/internal/jsgen"
)

// SupportFile is the name of the module that exported tests share.
const SupportFile = "seq-support.js"

//go:embed support/*.js
var supportParts embed.FS

// supportSource gives the parts of the support module one after another, with the imports of each.
func supportSource() string {
	var source strings.Builder
	// Backwards, so that the test function, which a reader looks for, comes first.
	paths, _ := fs.Glob(supportParts, "support/*.js")
	for _, path := range slices.Backward(paths) {
		part, _ := supportParts.ReadFile(path)
		source.Write(part)
	}
	return source.String()
}

// supportText makes one module of the parts and of jsgen's runtime.
func supportText() string {
	values := api.Transform(jsgen.Values, api.TransformOptions{Loader: api.LoaderTS, Charset: api.CharsetUTF8}).Code
	source := strings.NewReplacer("/* @__PURE__ */ ", "", "void 0", "undefined").Replace(string(values))
	source = supportSource() + "\n// Plain data, by seq's rules: nothing is converted, and what is missing is an error.\n\n" + source

	betweenParts := regexp.MustCompile(`(?m)^(import .* from '\.[^']*';|/\*\* @typedef \{import\(.*\)\.\w+\} (Page|Link|Target) \*/)\n`)
	outside := regexp.MustCompile(`(?m)^import (?:\{ (.*) \}|(\w+)) from ['"](.*)['"];\n`)
	source = betweenParts.ReplaceAllString(source, "")
	names, defaults := map[string][]string{}, map[string]string{}
	for _, found := range outside.FindAllStringSubmatch(source, -1) {
		if defaults[found[3]] = found[2]; found[1] != "" {
			names[found[3]] = append(names[found[3]], strings.Split(found[1], ", ")...)
		}
	}
	var head jsgen.Writer
	head.Comment("What the exported tests need of seq. Keep it beside them.")
	for _, from := range slices.Sorted(maps.Keys(defaults)) {
		if defaults[from] != "" {
			head.Line("import ", defaults[from], " from '", from, "';")
		}
		head.Import(names[from], from)
	}
	head.Blank()
	head.Line("/** @typedef {import('puppeteer-core').Page} Page */")
	return head.String() + regexp.MustCompile(`\n{3,}`).ReplaceAllString(outside.ReplaceAllString(source, ""), "\n\n")
}
