package playwright

import (
	"embed"
	"sync"

	"seq/lang/convert/internal/jsgen"
)

//go:embed support/*.ts
var supportParts embed.FS

// supportText gives the support file: the shared parts and this library's, as one module.
var supportText = sync.OnceValue(func() string {
	return jsgen.JoinModules(jsgen.SharedSupport() + jsgen.ReadAll(supportParts, "support/*.ts"))
})
