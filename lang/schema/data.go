package schema

// ResultRule says how the type of a function's result follows from its arguments.
type ResultRule int

// The rules.
const (
	// AsDeclared is the declared Result, whatever the arguments.
	AsDeclared ResultRule = iota
	// SameAsFirst is the type of the first argument.
	SameAsFirst
)

func optional(name string, t *Type) Param { return Param{Name: name, Type: t} }

func example(let, condition string) string { return let + "\nexpect " + condition }

func sameAsFirst(b Builtin) Builtin {
	b.Gives = SameAsFirst
	return b
}

var (
	textOrList = &Type{Kind: KindString | KindList}
	numbers    = ListOf(Number)
)

// dataFunctions work on text, lists and numbers, and need no page.
var dataFunctions = Builtins{
	function("split", ListOf(String), "The parts of a text between its separators. An empty separator gives the characters.",
		example(`let parts = split("a,b", ",")`, `parts == ["a", "b"]`),
		required("text", String), required("separator", Pattern)),
	function("join", String, "The items of a list as one text, with a separator between them.",
		example(`let line = join(["a", 1], "-")`, `line == "a-1"`),
		required("list", List), required("separator", String)),
	function("replace", String, "A text with every match replaced. After a regex, `$1`, `$<name>` and `$&` stand for what it found.",
		example(`let digits = replace("1,200,000", ",", "")`, `digits == "1200000"`),
		required("text", String), required("old", Pattern), required("new", String)),
	sameAsFirst(function("slice", textOrList,
		"The part of a text or a list from `start` to before `end`. A negative place counts from the end.",
		example(`let middle = slice("lamp", 1, 3)`, `middle == "am"`),
		required("value", textOrList), required("start", Number), optional("end", Number))),
	function("startsWith", Boolean, "Whether a text begins with another.",
		example(`let name = "lamp"`, `startsWith(name, "la")`),
		required("text", String), required("prefix", String)),
	function("endsWith", Boolean, "Whether a text ends with another.",
		example(`let name = "orders.csv"`, `endsWith(name, ".csv")`),
		required("text", String), required("suffix", String)),
	function("regex", Regex, "A regex made from text, with JavaScript's flags.",
		example(`let start = regex("^la", "i")`, `"Lamp" matches start`),
		Param{Name: "source", Type: String, Required: true, Use: RegexSource}, optional("flags", String)),
	sameAsFirst(function("sorted", List, "A list of numbers, or of texts, in the order of `<`.",
		example(`let rising = sorted([10, 9])`, `rising == [9, 10]`),
		required("list", ListOf(String.Or(KindNumber))))),
	sameAsFirst(function("reversed", List, "A list from its last item to its first.",
		example(`let falling = reversed([1, 2])`, `falling == [2, 1]`),
		required("list", List))),
	sameAsFirst(function("unique", List, "A list without the items that equal an earlier one.",
		example(`let distinct = unique([1, 2, 1])`, `distinct == [1, 2]`),
		required("list", List))),
	function("keys", ListOf(String), "The keys of an object, in its order.",
		example(`let names = keys({id: 1, name: "Ada"})`, `names == ["id", "name"]`),
		required("object", Object)),
	function("sum", Number, "The total of a list of numbers; 0 for an empty one.",
		example(`let total = sum([1, 2, 3])`, `total == 6`),
		required("list", numbers)),
	function("min", Number, "The least of a list of numbers, or of two. An empty list fails the run.",
		example(`let least = min([3, 1, 2])`, `least == 1`),
		required("value", numbers.Or(KindNumber)), optional("other", Number)),
	function("max", Number, "The greatest of a list of numbers, or of two. An empty list fails the run.",
		example(`let most = max([3, 1, 2])`, `most == 3`),
		required("value", numbers.Or(KindNumber)), optional("other", Number)),
	function("round", Number, "A number rounded to so many decimal digits, or to none. A half goes away from zero.",
		example(`let total = round(0.1 + 0.2, 2)`, `total == 0.3`),
		required("number", Number), optional("digits", Number)),
	function("any", Boolean, "Whether some item of a list of booleans is true; false for an empty one.",
		example(`let found = any([false, true])`, `found`),
		required("list", ListOf(Boolean))),
	function("every", Boolean, "Whether no item of a list of booleans is false; true for an empty one.",
		example(`let fine = every([true, true])`, `fine`),
		required("list", ListOf(Boolean))),
	function("base64", String, "The UTF-8 bytes of a text in base64.",
		example(`let encoded = base64("qa:open")`, `encoded == "cWE6b3Blbg=="`),
		required("text", String)),
	function("urlEncode", String, "A text escaped to stand in an address, as by `encodeURIComponent`.",
		example(`let escaped = urlEncode("a b&c")`, `escaped == "a%20b%26c"`),
		required("text", String.Or(KindNumber))),
	function("parseJson", Any, "The value that a JSON text spells. Any other text fails the run.",
		example(`let list = parseJson("[1, 2]")`, `list[1] == 2`),
		required("text", String)),
	function("toJson", String, "A value as compact JSON.",
		example(`let spelled = toJson(["a", 1])`, `spelled == '["a",1]'`),
		required("value", Any)),
	function("date", String, "A time in milliseconds since 1970 as text: ISO 8601 unless a format is given, in UTC unless a time zone is.",
		example(`let day = date(36h, "D MMM YYYY, HH:mm")`, `day == "2 Jan 1970, 12:00"`),
		required("time", Number), Param{Name: "format", Type: String, Use: DateFormat}, optional("timezone", String)),
	function("readFile", String, "The text of a file, whose path counts from the folder of the file that holds the call.",
		`let wanted = readFile("orders.csv")`,
		Param{Name: "path", Type: String, Required: true, Use: InputFile}),
}
