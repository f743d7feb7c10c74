package network

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/schema"
	"seq/stdlib/internal/glob"
	"seq/stdlib/internal/tool"
)

// pattern is an argument that is a text or a regex. Its Value is nil if it was not given.
type pattern struct{ Value value.Value }

func (pattern) Type() *schema.Type { return schema.Pattern }

// addressPattern is the `url` and `method` of `mock` and `response`.
type addressPattern struct {
	shown, method string
	// wildcard is wider, and lets the browser pass over most requests by itself.
	wildcard string
	test     func(address string) (bool, error)
}

var absoluteGlob = regexp.MustCompile(`^(\*|[^/?]*://)`)

func addressPatternOf(ctx context.Context, call *interp.Call, given pattern, method string) (addressPattern, error) {
	pattern := addressPattern{shown: value.Show(given.Value), method: strings.ToUpper(method)}
	if regex, ok := given.Value.(value.Regex); ok {
		compiled, err := tool.Regex(regex.Pattern, regex.Flags)
		pattern.test = compiled.Matches
		return pattern, err
	}
	text := value.Text(given.Value)
	takesAnyQuery := !absoluteGlob.MatchString(text) && !strings.HasPrefix(text, "//") && !strings.Contains(text, "?")
	if !absoluteGlob.MatchString(text) {
		text = resolveGlob(ctx, call, text)
	} else if _, rest, ok := strings.Cut(text, "://"); ok && !strings.ContainsAny(rest, "/*") {
		text += "/"
	}
	compiled, err := glob.Compile(text)
	if err != nil {
		return pattern, fault.New(fault.BadArgs, "%s is not a glob: %w", pattern.shown, err).
			WithNext(`Write a brace that is part of the address as \\{ or \\}.`)
	}
	pattern.wildcard = glob.Wildcard(text)
	if takesAnyQuery {
		pattern.wildcard += "*"
	}
	pattern.test = func(address string) (bool, error) {
		path, _, _ := strings.Cut(address, "?")
		return compiled.MatchString(address) || takesAnyQuery && compiled.MatchString(path), nil
	}
	return pattern, nil
}

// resolveGlob puts a relative glob where a relative address would go. With nothing to go by, any site will do.
func resolveGlob(ctx context.Context, call *interp.Call, text string) string {
	if strings.HasPrefix(text, "//") {
		return "*:" + text
	}
	// The part that could be mistaken for a glob's is kept from the resolving, which would escape it.
	cut := strings.LastIndex(text[:strings.IndexAny(text+"*", `*{?\`)], "/") + 1
	folder, err := call.Absolute(ctx, cmp.Or(text[:cut], "./"))
	if err != nil {
		return "*://*/" + strings.TrimPrefix(text, "/")
	}
	return folder + text[cut:]
}

func (p addressPattern) matches(method, address string) (bool, error) {
	if p.method != "" && p.method != method {
		return false, nil
	}
	return p.test(address)
}
