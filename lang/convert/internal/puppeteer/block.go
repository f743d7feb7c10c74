package puppeteer

import (
	"seq/lang/convert/internal/jsgen"
	"seq/lang/ir"
)

var page = jsgen.Page

// block writes one sequence, helper or definition. It is jsgen's Target.
type block struct{ *jsgen.Func }

// Title holds the tags too, so that --test-name-pattern finds them.
func (b block) Title() string {
	title := b.Sequence.Name.Text
	for _, tag := range b.Sequence.Tags {
		title += " @" + tag.Text
	}
	return title
}

// Test declares a test.
func (b block) Test(title jsgen.Code, body func()) {
	seq := b.Sequence
	b.Comment(seq.Comment)
	b.Comment(seq.Description)
	if seq.Outcome != "" {
		b.Comment("Outcome: " + seq.Outcome)
	}
	var declared []jsgen.Entry
	if seq.Timeout > 0 {
		declared = append(declared, jsgen.Entry{Key: "timeout", Value: jsgen.Number(float64(seq.Timeout.Milliseconds()))})
	}
	if seq.Retries != nil {
		declared = append(declared, jsgen.Entry{Key: "retries", Value: jsgen.Number(float64(*seq.Retries))})
	}
	if seq.Fails != "" {
		declared = append(declared, jsgen.Entry{Key: "fails", Value: jsgen.String(seq.Fails)})
	}
	head := b.Use("test").Text + "(" + title.Text + ", "
	if len(declared) > 0 {
		head += jsgen.Object(declared...).Text + ", "
	}
	b.Block(head+"async (page) => {", body, "});")
}

// Begin refuses a test that needs what only a runner of whole suites has.
func (b block) Begin() {
	b.Guard(b.Sequence.Name.Span, func() {
		if setting := unmetSetting(b.Config); setting != "" {
			b.Refuse("%s of seq.toml has no equivalent", setting)
		}
		b.refuseLocks(b.Sequence)
	})
}

func (b block) refuseLocks(seq *ir.Sequence) {
	if seq != nil && len(seq.Locks) > 0 {
		b.Refuse("`lock`: the files of `node --test` cannot take turns")
	}
}
