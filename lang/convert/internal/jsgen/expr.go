package jsgen

import (
	"slices"
	"strings"

	"seq/lang/ir"
	"seq/lang/schema"
)

// Functions maps the built-ins that work on plain data to the functions of the support file.
var Functions = map[string]string{
	"random": "randomWord", "env": "env", "len": "lengthOf", "number": "toNumber", "string": "toText", "match": "firstGroup",
	"rawBody": "rawBody", "split": "splitText", "join": "joinItems", "replace": "replaceAll", "slice": "sliceOf",
	"startsWith": "startsWith", "endsWith": "endsWith", "regex": "toRegExp", "sorted": "toSorted", "reversed": "toReversed",
	"unique": "uniqueItems", "keys": "keysOf", "sum": "sumOf", "min": "minOf", "max": "maxOf", "round": "roundTo", "any": "anyOf",
	"every": "everyOf", "base64": "toBase64", "urlEncode": "urlEncode", "parseJson": "parseJson", "toJson": "toJson",
	"date": "formatDate", "readFile": "readText", "fullUrl": "fullUrl", "truthy": "isTruthy", "scalar": "scalarOf",
	"same": "isSame",
}

// StringMethods maps the built-ins that are methods of a JavaScript string.
var StringMethods = map[string]string{"trim": "trim", "lower": "toLowerCase", "upper": "toUpperCase"}

const scalar = schema.KindString | schema.KindNumber | schema.KindBoolean | schema.KindNull

// Expr spells an expression. A path that leads nowhere throws, as it fails a run.
func (f *Func) Expr(e ir.Expr) Code {
	if f.mayLeadNowhere(e) {
		return f.Support("defined", f.Unchecked(e))
	}
	return f.Unchecked(e)
}

// likeJavaScript reports whether the sequences compute as JavaScript does, which they do with Playwright's conventions.
func (f *Func) likeJavaScript() bool { return f.Config.LikePlaywright }

func (f *Func) mayLeadNowhere(e ir.Expr) bool {
	if f.likeJavaScript() {
		return false
	}
	switch e := e.(type) {
	case *ir.Field:
		field := f.TypeOf(e.X).Field(e.Name.Text)
		return field == nil || field.Optional
	case *ir.Index:
		return true
	}
	return false
}

// Condition spells an expression that must be a boolean: nothing is truthy.
func (f *Func) Condition(e ir.Expr) Code {
	if f.Is(e, schema.KindBoolean) {
		return f.Expr(e)
	}
	return f.Support("isTrue", f.Unchecked(e))
}

// Unchecked is Expr for a place where `undefined` fails anyway.
func (f *Func) Unchecked(e ir.Expr) Code {
	if d := f.Program.Links[e]; d != nil {
		return f.use(e, d)
	}
	switch e := e.(type) {
	case *ir.JS:
		return f.script("js", Page, e.Parts)
	case *ir.NodeJS:
		return f.script("inNode", f.folder(), e.Parts)
	case *ir.Range:
		return f.Support("range", f.Unchecked(e.From), f.Unchecked(e.To))
	case *ir.Comprehension:
		return f.comprehension(e)
	case *ir.Literal:
		return Literal(e.Value)
	case *ir.Template:
		return f.Template("", e.Parts)
	case *ir.Regex:
		return Regex(e.Pattern, e.Flags)
	case *ir.List:
		items := make([]Code, len(e.Items))
		for i, item := range e.Items {
			items[i] = f.Expr(item)
		}
		return Array(items...)
	case *ir.Object:
		return Object(f.Entries(e.Fields)...)
	case *ir.Var:
		return f.variable(e.Name)
	case *ir.Field:
		return f.container(e.X).Member(e.Name.Text)
	case *ir.Index:
		return f.index(e)
	case *ir.Unary:
		return f.unary(e)
	case *ir.Binary:
		return f.binary(e)
	case *ir.BadExpr:
		return f.Refuse("this expression has a syntax error")
	}
	if code, ok := f.builtin(e); ok {
		return code
	}
	return f.target.OnPage(e)
}

// index spells X[Key], where a negative key counts from the end.
func (f *Func) index(e *ir.Index) Code {
	if n, written := ir.Number(e.Key); written && n >= 0 || f.Is(e.Key, schema.KindString) || !written && f.likeJavaScript() {
		return f.container(e.X).index(f.Expr(e.Key))
	}
	return f.Support("itemAt", f.container(e.X), f.Expr(e.Key))
}

func (f *Func) comprehension(e *ir.Comprehension) Code {
	args := []Code{f.Unchecked(e.List)}
	f.shadowed = append(f.shadowed, e.Item.Text)
	parts := []Code{f.Expr(e.Value)}
	if e.Filter != nil {
		parts = append(parts, f.Condition(e.Filter))
	}
	f.shadowed = f.shadowed[:len(f.shadowed)-1]
	for _, part := range parts {
		args = append(args, Arrow(f.ident(e.Item.Text), part))
	}
	if Array(parts...).Awaits {
		return Await(f.Support("mapInTurn", args...))
	}
	return f.Support("mapItems", args...)
}

// Entries spells named arguments or fields.
func (f *Func) Entries(args ir.Args) []Entry {
	entries := make([]Entry, len(args))
	for i, arg := range args {
		entries[i] = Entry{arg.Name.Text, f.Expr(arg.Value)}
	}
	return entries
}

// Template spells a string with holes, after a prefix.
func (f *Func) Template(prefix string, parts []ir.Part) Code {
	var out strings.Builder
	var holes []Code
	text := prefix
	for _, part := range parts {
		if part.Hole == nil {
			text += part.Text
			continue
		}
		hole := f.inText(part.Hole)
		holes = append(holes, hole)
		out.WriteString(escape(text, '`') + "${" + hole.Text + "}")
		text = ""
	}
	return built("`"+out.String()+escape(text, '`')+"`", Primary, holes...)
}

// inText wraps a hole unless JavaScript turns it into the same text. A string() of the user's own
// is wrapped too, so that a reader can take the outermost wrapper off.
func (f *Func) inText(e ir.Expr) Code {
	if call, ok := e.(*ir.Apply); (f.Is(e, scalar) || f.likeJavaScript()) && (!ok || call.Name.Text != "string") {
		return f.Expr(e)
	}
	return f.Support("toText", f.Unchecked(e))
}

// container spells what a path descends into, which may be text that holds JSON.
func (f *Func) container(e ir.Expr) Code {
	if f.Is(e, schema.KindString|schema.KindNull) && !f.likeJavaScript() {
		return Raw("JSON").Method("parse", f.Support("toText", f.Unchecked(e)))
	}
	return f.Unchecked(e)
}

func (f *Func) builtin(e ir.Expr) (Code, bool) {
	switch e := e.(type) {
	case *ir.Global:
		if e.Name == "timestamp" {
			return f.Support("startTime"), true
		}
		if ir.IsUndefined(e) {
			return f.Support("noValue"), true
		}
	case *ir.Is:
		if e.State.Text == "defined" {
			return f.definedness(e), true
		}
	case *ir.Apply:
		if e.Receiver == nil {
			return f.function(e)
		}
	}
	return Code{}, false
}

func (f *Func) definedness(e *ir.Is) Code {
	name := "isDefined"
	if e.Not {
		name = "isNotDefined"
	}
	path := f.Unchecked(e.X)
	if path.Awaits {
		return Await(f.Support(name, Arrow("", path)))
	}
	return f.Support(name, Arrow("", path))
}

func (f *Func) function(e *ir.Apply) (Code, bool) {
	builtin := schema.Functions.Named(e.Name.Text)
	name, method := Functions[e.Name.Text], StringMethods[e.Name.Text]
	if builtin == nil || name == "" && method == "" {
		return Code{}, false
	}
	var args []Code
	last := 0
	for i, param := range builtin.Params {
		arg := e.Args.Get(param.Name)
		switch {
		case arg == nil && param.Required:
			return f.Refuse("%s() lacks its %s", e.Name.Text, param.Name), true
		case arg == nil:
			args = append(args, Raw("undefined"))
			continue
		case param.Use == schema.InputFile:
			args = append(args, f.Support("filesIn", f.folder(), f.Unchecked(arg)))
		case param.Required:
			args = append(args, f.Unchecked(arg))
		default:
			args = append(args, f.Expr(arg))
		}
		last = i + 1
	}
	args = args[:last]
	if e == f.expected && e.Name.Text == "every" && f.fails(nothingChecked) {
		args[0] = f.Support("withItems", args[0])
	}
	if method != "" {
		return args[0].Method(method), true
	}
	return f.Support(name, args...), true
}

func (f *Func) unary(e *ir.Unary) Code {
	if e.Op == "not" {
		return negated(f.Condition(e.X))
	}
	operand := f.Expr(e.X)
	if f.likeJavaScript() && !f.Is(e.X, schema.KindNumber) {
		operand = f.Support("asNumber", operand)
	}
	return built("-"+operand.At(Primary), Prefix, operand)
}

func (f *Func) binary(e *ir.Binary) Code {
	switch op := e.Op.Text; op {
	case "or":
		return Infix(f.Condition(e.Left), "||", Or, f.Condition(e.Right))
	case "and":
		return Infix(f.Condition(e.Left), "&&", And, f.Condition(e.Right))
	case "==", "!=":
		return f.equality(e)
	case "contains", "matches":
		return f.Support(op, f.Operand(e.Left, e), f.Operand(e.Right, e))
	case "<", "<=", ">", ">=":
		if !f.alike(e.Left, e.Right) {
			return Infix(f.Support("compare", f.Unchecked(e.Left), f.Unchecked(e.Right)), op, Relation, Number(0))
		}
		return Infix(f.Expr(e.Left), op, Relation, f.Expr(e.Right))
	case "+":
		if !f.alike(e.Left, e.Right) || endsInText(e.Left) && endsInText(e.Right) {
			return f.Support("plus", f.Unchecked(e.Left), f.Unchecked(e.Right))
		}
		return Infix(f.Expr(e.Left), op, Sum, f.Expr(e.Right))
	case "-":
		return Infix(f.Expr(e.Left), op, Sum, f.Expr(e.Right))
	case "/", "%":
		if divisor, _ := ir.Number(e.Right); divisor == 0 && !f.likeJavaScript() {
			return Infix(f.Expr(e.Left), op, Product, f.Support("notZero", f.Expr(e.Right)))
		}
	}
	return Infix(f.Expr(e.Left), e.Op.Text, Product, f.Expr(e.Right))
}

// endsInText reports whether a sum ends in a written string. Tools join two of those, and the sum would not read back.
func endsInText(e ir.Expr) bool {
	if sum, ok := e.(*ir.Binary); ok {
		return endsInText(sum.Right)
	}
	_, isTemplate := e.(*ir.Template)
	_, isText := ir.Text(e)
	return isText || isTemplate
}

// alike reports whether both are certain to be numbers, or both strings, so that JavaScript converts neither.
func (f *Func) alike(a, b ir.Expr) bool {
	return f.Is(a, schema.KindNumber) && f.Is(b, schema.KindNumber) || f.Is(a, schema.KindString) && f.Is(b, schema.KindString)
}

func (f *Func) equality(e *ir.Binary) Code {
	left, right := f.Operand(e.Left, e), f.Operand(e.Right, e)
	switch {
	case f.likeJavaScript() && !f.Is(e.Left, scalar&^schema.KindNumber) && !f.Is(e.Right, scalar&^schema.KindNumber):
		// Its === is not that of Playwright's matchers for NaN and -0.
	case f.Is(e.Left, scalar) || f.Is(e.Right, scalar):
		return Infix(left, e.Op.Text+"=", Equality, right)
	}
	if e.Op.Text == "==" {
		return f.Support("equals", left, right)
	}
	return f.Support("differs", left, right)
}

// Operand spells one side of a comparison. What is compared with an element's text has its white space collapsed too.
func (f *Func) Operand(side ir.Expr, of *ir.Binary) Code {
	if of.Op.Text != "matches" && (readsText(f.meaning(of.Left)) || readsText(f.meaning(of.Right))) && !isCollapsed(side) {
		return f.Support("collapsed", f.Moved(side))
	}
	return f.Moved(side)
}

// meaning gives the expression that the use of a definition stands for, and any other as it is.
func (f *Func) meaning(e ir.Expr) ir.Expr {
	for seen := map[*ir.Definition]bool{nil: true}; !seen[f.Program.Links[e]]; e = f.Program.Links[e].Value {
		seen[f.Program.Links[e]] = true
	}
	return e
}

func readsText(e ir.Expr) bool {
	read, ok := e.(*ir.Read)
	return ok && slices.Contains([]string{"text", "texts", "content", "contents"}, read.What.Text)
}

// isCollapsed reports whether collapsing white space is certain to leave the value as it is.
func isCollapsed(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Literal:
		text, _ := e.Value.(string)
		return text == strings.Join(strings.Fields(text), " ") && !strings.ContainsAny(text, "\u200b\u00ad\ufeff")
	case *ir.List:
		for _, item := range e.Items {
			if !isCollapsed(item) {
				return false
			}
		}
		return true
	}
	return readsText(e)
}
