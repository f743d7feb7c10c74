package output

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/diag"
	"seq/lang/ir"
)

// A name is cut at longestName bytes. It takes its group's title only if it then has no more than longestGrouped.
const longestName, longestGrouped = 110, 80

// Name makes a name of a title's first words.
func Name(title string) string {
	return shortened(wordsOf(title), longestName)
}

// pluralAcronym matches such as "URLs", which is one word.
var pluralAcronym = regexp.MustCompile(`\b\p{Lu}{2,}s\b`)

func wordsOf(title string) string {
	return jsgen.KebabCase(pluralAcronym.ReplaceAllStringFunc(title, strings.ToLower))
}

func shortened(name string, longest int) string {
	for len(name) > longest && strings.Contains(name, "-") {
		name = name[:strings.LastIndex(name, "-")]
	}
	return name
}

// hasSigns matches a title with more in it than words, their punctuation, and the signs of markup within or around a word.
var hasSigns = regexp.MustCompile(`[^\p{L}\p{N} _,.:;'"()/’—–` + "`" + `\[\]<>=#-]|(?:^| )[\[\]<>=#]+(?: |$)|[<>=]\p{N}`)

// SaysAll reports whether the name of a title leaves nothing for a description to say.
func SaysAll(title string) bool {
	return Name(title) != "" && Name(title) == wordsOf(title) && !hasSigns.MatchString(title)
}

// Stem makes a name of that of a file.
func Stem(src *diag.Source) string {
	stem, _, _ := strings.Cut(filepath.Base(src.Path), ".")
	return Name(stem)
}

func folderOf(src *diag.Source) string { return Name(filepath.Base(filepath.Dir(src.Path))) }

// prefixed puts words before a name, unless it has them.
func prefixed(words, name string) string {
	if words == "" || strings.Contains("-"+name+"-", "-"+words+"-") {
		return name
	}
	return words + "-" + name
}

// names holds those that are taken, in lower case.
type names map[string]bool

// claim takes the first of the names that is free, or else the first with a number.
func (taken names) claim(wanted ...string) string {
	name := wanted[max(0, slices.IndexFunc(wanted, func(name string) bool { return !taken[strings.ToLower(name)] }))]
	for i := 2; taken[strings.ToLower(name)]; i++ {
		name = wanted[0] + "-" + strconv.Itoa(i)
	}
	taken[strings.ToLower(name)] = true
	return name
}

// nameBlocks gives each block a name of its own. A helper that only its own file runs may share its name with
// such helpers of other files, since a name is looked for in its own file first.
func (p *Program) nameBlocks(helpers []*Block) {
	everywhere, inFile, runs := names{}, map[*diag.Source]names{}, p.runs()
	p.nameTests()
	for _, b := range p.Roots {
		b.Name.Text = everywhere.claim(b.Wanted)
	}
	callers, isPublic := map[*Block]*Block{}, map[any]bool{}
	for _, b := range slices.Concat(p.Roots, helpers) {
		for _, called := range p.callees(b) {
			callers[called] = cmp.Or(callers[called], b)
			isPublic[called.Function] = isPublic[called.Function] || called.Source != b.Source || len(runs[called]) == 0
		}
	}
	byUse := slices.SortedStableFunc(slices.Values(helpers), func(a, b *Block) int { return len(runs[b]) - len(runs[a]) })
	usual := map[any]*Block{}
	name := func(b *Block, taken names) {
		switch other := usual[b.Function]; {
		case b.Verbatim:
			b.Name.Text = taken.claim(b.Wanted)
		case other == nil:
			withFile := prefixed(Stem(b.Source), b.Wanted)
			usual[b.Function], b.Name.Text = b, taken.claim(b.Wanted, withFile, b.Wanted+"-for-"+callers[b].Wanted)
		default:
			b.Name.Text = taken.claim(variantNames(b, other, callers[b])...)
		}
	}
	for _, b := range byUse {
		if isPublic[b.Function] {
			name(b, everywhere)
		}
	}
	for _, b := range byUse {
		if inFile[b.Source] == nil {
			inFile[b.Source] = maps.Clone(everywhere)
		}
		if !isPublic[b.Function] {
			name(b, inFile[b.Source])
		}
	}
}

// variantNames lists names that say how a variant differs from the usual one, or else who calls it.
func variantNames(b, usual, caller *Block) (all []string) {
	add := func(word, what string) {
		if what = shortened(jsgen.KebabCase(what), 30); what != "" {
			all = append(all, usual.Name.Text+"-"+word+"-"+what)
		}
	}
	if b.Class != usual.Class {
		add("of", b.Class)
	}
	for _, name := range usual.Omitted {
		if !slices.Contains(b.Omitted, name) {
			add("with", name)
		}
	}
	for _, name := range b.Omitted {
		if !slices.Contains(usual.Omitted, name) {
			add("without", name)
		}
	}
	common := textsOf(usual)
	for _, text := range textsOf(b) {
		if !slices.Contains(common, text) {
			add("with", text[strings.LastIndex(text, "/")+1:])
		}
	}
	add("in", Stem(caller.Source))
	add("for", caller.Wanted)
	return append(all, usual.Name.Text)
}

// textsOf lists the short texts in the steps of a block.
func textsOf(b *Block) (texts []string) {
	for step := range ir.AllSteps(b.Steps, b.Teardown) {
		if call, ok := step.(*ir.Call); ok && (call.Name.Text == "fail" || jsgen.NamedHelper(call) != nil) {
			continue
		}
		for _, whole := range ir.Exprs(step) {
			ir.Inspect(whole, func(e ir.Expr) bool {
				if text, ok := ir.Text(e); ok && strings.Count(text, " ") < 3 {
					texts = append(texts, text)
				}
				return true
			})
		}
	}
	return texts
}

// nameTests puts the title of its group before a test's name, and further titles before the names that several have.
func (p *Program) nameTests() {
	prefixes := map[*Block][]string{}
	var last *Block
	for _, b := range p.Roots {
		if b.Verbatim {
			continue
		}
		own := []string{folderOf(b.Source), Stem(b.Source)}
		for _, title := range b.Groups {
			own = append(own, Name(title))
		}
		if title := own[len(own)-1]; title != own[1] && len(prefixed(title, b.Wanted)) <= longestGrouped {
			b.Wanted, own = prefixed(title, b.Wanted), own[:len(own)-1]
		}
		startsGroup := last == nil || last.Source != b.Source || !slices.Equal(last.Groups, b.Groups)
		isInName := last != nil && len(newGroups(b, last)) == 1 && len(own)-2 < len(b.Groups)
		if len(own) > 2 && startsGroup && !isInName && (len(own) > 3 || own[2] != own[1]) {
			b.Comment = strings.TrimSpace(strings.Join(strings.Fields(strings.Join(newGroups(b, last), " > ")), " ") + "\n" + b.Comment)
		}
		prefixes[b], last = own, b
	}
	for changed := true; changed; {
		changed = tellApart(prefixes)
	}
}

// newGroups gives the titles of a test's groups, without the outer ones that it shares with the test above it.
func newGroups(b, above *Block) []string {
	shared := 0
	for above != nil && above.Source == b.Source && shared < min(len(above.Groups), len(b.Groups)-1) &&
		above.Groups[shared] == b.Groups[shared] {
		shared++
	}
	return b.Groups[shared:]
}

// tellApart uses up the last prefix of each test that has a namesake, and reports whether there was any.
func tellApart(prefixes map[*Block][]string) (changed bool) {
	namesakes := map[string][]*Block{}
	for b := range prefixes {
		namesakes[b.Wanted] = append(namesakes[b.Wanted], b)
	}
	innermost := func(b *Block) string { return strings.Join(prefixes[b][max(len(prefixes[b])-1, 0):], "") }
	for _, all := range namesakes {
		differ := slices.ContainsFunc(all, func(b *Block) bool { return innermost(b) != innermost(all[0]) })
		for _, b := range all {
			if len(all) == 1 || len(prefixes[b]) == 0 {
				continue
			}
			if differ {
				b.Wanted = prefixed(innermost(b), b.Wanted)
			}
			prefixes[b], changed = prefixes[b][:len(prefixes[b])-1], true
		}
	}
	return changed
}
