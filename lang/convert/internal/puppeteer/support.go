package puppeteer

import (
	"embed"
	"regexp"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"seq/lang/convert/internal/jsgen"
)

// SupportFile is the name of the module that exported tests share.
const SupportFile = "seq-support.js"

//go:embed support/*.js
var supportParts embed.FS

// supportText makes one module of the shared parts, without their types, and of this library's.
var supportText = sync.OnceValue(func() string {
	options := api.TransformOptions{Loader: api.LoaderTS, Charset: api.CharsetUTF8}
	shared := api.Transform(jsgen.JoinModules(jsgen.SharedSupport()), options).Code
	source := strings.NewReplacer("/* @__PURE__ */ ", "", "void 0", "undefined").Replace(string(shared))
	typesOfOtherParts := regexp.MustCompile(`(?m)^/\*\* @typedef \{import\(.*\)\.\w+\} (Page|Link|Target) \*/\n`)
	own := typesOfOtherParts.ReplaceAllString(jsgen.ReadAll(supportParts, "support/*.js"), "")
	return jsgen.JoinModules(source + "\n/** @typedef {import('puppeteer-core').Page} Page */\n" + own)
})
