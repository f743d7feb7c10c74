package playwright

import (
	"strconv"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/table"
)

// block writes one sequence, helper or definition. It is jsgen's Target.
type block struct {
	*jsgen.Func
	runs *runFacts
	// unsettled is set after a step whose effects may still be under way.
	unsettled bool
	// acted is the same, but an expectation does not end it: what it waits for may come before the page has saved.
	acted bool
}

// Title is the sequence's name.
func (b *block) Title() string { return b.Sequence.Name.Text }

// Test declares a test. Playwright takes retries only for a group.
func (b *block) Test(title jsgen.Code, body func()) {
	if b.Sequence.Retries == nil {
		b.test(title, body)
		return
	}
	b.Block("test.describe(() => {", func() {
		b.Line("test.describe.configure({ retries: ", strconv.Itoa(*b.Sequence.Retries), " });")
		b.test(title, body)
	}, "});")
}

func (b *block) test(title jsgen.Code, body func()) {
	seq := b.Sequence
	b.Comment(seq.Comment)
	head := b.Use("test").Text + "(" + title.Text + ", "
	if details := b.details(); len(details) > 0 {
		head += jsgen.Object(details...).Text + ", "
	}
	b.Block(head+"async ({ page }) => {", func() {
		if seq.Timeout > 0 {
			b.Statement(jsgen.Call("test.setTimeout", milliseconds(seq.Timeout)))
		} else if waits := b.runs.statedWaits(seq); waits > table.WaitLimit {
			b.Statement(b.Support("allowTime", jsgen.Number(waits)))
		}
		if b.runs.answersDialogs(seq) {
			b.Statement(b.Support("holdDialogs"))
		}
		body()
	}, "});")
}

// Begin comes after the test's `given`, whose failure is not the one that `fails` speaks of.
func (b *block) Begin() {
	b.Guard(b.Sequence.Name.Span, func() {
		if setting := unmetInFirefox(b.Config); setting != "" {
			b.Refuse("%s: in Firefox, Playwright cannot keep it to one origin", setting)
		}
	})
	if b.Sequence.Fails != "" {
		b.Statement(jsgen.Call("test.fail", jsgen.Literal(true), jsgen.String(b.Sequence.Fails)))
	}
	if b.runs.readsClipboard(b.Sequence) {
		b.Statement(jsgen.Await(b.Support("useClipboard", page)))
	}
}

func (b *block) details() (details []jsgen.Entry) {
	add := func(key string, list []jsgen.Code) {
		if len(list) == 1 {
			details = append(details, entry(key, list[0]))
		} else if len(list) > 1 {
			details = append(details, entry(key, jsgen.Array(list...)))
		}
	}
	var tags, notes, locks []jsgen.Code
	for _, tag := range b.Sequence.Tags {
		tags = append(tags, jsgen.String("@"+tag.Text))
	}
	note := func(kind, text string) {
		if text != "" {
			notes = append(notes, jsgen.Object(entry("type", jsgen.String(kind)), entry("description", jsgen.String(text))))
		}
	}
	note("description", b.Sequence.Description)
	note("outcome", b.Sequence.Outcome)
	for _, lock := range b.runs.locks(b.Sequence) {
		locks = append(locks, jsgen.String(lock))
	}
	add("tag", tags)
	add("annotation", notes)
	add("lock", locks)
	return details
}

func entry(key string, value jsgen.Code) jsgen.Entry { return jsgen.Entry{Key: key, Value: value} }
