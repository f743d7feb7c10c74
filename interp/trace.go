package interp

import (
	"context"
	"regexp"
	"sync"
	"time"

	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Trace is what a step did to its page. Show its texts through Result.Mask.
type Trace struct {
	// Before is nil for a step that only looks. Either is nil if the page could not be read, as behind a dialog.
	Before, After *DOM
	// Target is the locator that the step looked for, and Pointer where it moved the mouse to, in the top page's view.
	Target    string
	Pointer   *[2]float64
	Console   []ConsoleLine
	Requests  []*Request
	Variables *value.Object
}

// DOM is a page at one moment.
type DOM struct {
	// Documents has the top one first.
	Documents []DocumentCopy
	// Assets holds the keys, in Result.Assets, of the style sheets and files that it uses.
	Assets []string
}

// DocumentCopy is one document, in the form that page/js/lazy/serialize.js gives it.
type DocumentCopy struct {
	// Frames holds the selector of each frame on the way to it.
	Frames []string
	JSON   string
}

// Request is one that a page sent, with its response.
type Request struct {
	NetworkLine
	// Number counts the page's requests.
	Number         int               `json:"-"`
	Ended          bool              `json:"-"`
	RequestHeaders map[string]string `json:"requestHeaders,omitempty"`
	RequestBody    string            `json:"requestBody,omitempty"`
	Headers        map[string]string `json:"headers,omitempty"`
	Body           string            `json:"body,omitempty"`
}

// CredentialName matches the name of a header, a field or an attribute whose value no report should show.
var CredentialName = regexp.MustCompile(`cookie|auth(?:\b|[a-np-z_-]|ori)|token|secret|session|passw|api[-_]?key|csrf|xsrf|signature`)

// credentialFields match such a field up to its value, and then that: in JSON, in JSON within JSON, in a query, and in a multipart form.
var credentialFields = sync.OnceValue(func() (all []*regexp.Regexp) {
	for _, rest := range []string{`"\s*:\s*")(?:[^"\\]|\\.)+`, `\\+"\s*:\s*\\+")[^"\\]+`, `=)[^&\s"\\]+`, `"\r\n\r\n)[^\r]+`} {
		all = append(all, regexp.MustCompile(`(?i)((?:`+CredentialName.String()+`)[\w-]*`+rest))
	}
	return all
})

// HideCredentials masks the values of the fields in a text that are named like credentials.
func HideCredentials(text string) string {
	for _, field := range credentialFields() {
		text = field.ReplaceAllString(text, "${1}"+diag.Masked)
	}
	return text
}

// traceTime bounds each copying of a page, which may be frozen.
const traceTime = 3 * time.Second

// traced is how far the steps' traces have got in a page's logs.
type traced struct {
	consoleLines int
	requests     map[int]*Request
	pointer      [2]float64
}

func (sc *Scope) copyDOM(ctx context.Context, page Page) *DOM {
	if page.OpenDialog() != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, traceTime)
	defer cancel()
	dom, _ := page.CopyDOM(ctx, sc.session.secrets.all(), sc.session.result.Assets) // A failure leaves a gap in the trace.
	return dom
}

// traceBefore copies the page for an action that is about to work on a target or send input.
func (sc *Scope) traceBefore(ctx context.Context, action *schema.Action) {
	const forTarget = time.Second
	page := sc.openPage()
	isInput := action.Effect == schema.Acts && (sc.target != nil || action.Tool.Name == "input")
	if !sc.session.settings.Trace || !isInput || !sc.session.pages.reachable(page) {
		return
	}
	if sc.target != nil {
		// The action would wait for it too, and a copy without the target tells little.
		_ = sc.retry(ctx, Retry{Timeout: forTarget, Look: func(ctx context.Context, page Page) error {
			answer, err := page.Read(ctx, locator.Query{Target: sc.target, What: "count"})
			if err == nil && answer.Matches == 0 {
				return errNotSo
			}
			return err
		}}, nil)
	}
	sc.step.Trace = &Trace{Before: sc.copyDOM(ctx, page)}
}

// traceAfter completes the record of a step that has used its page.
func (sc *Scope) traceAfter(ctx context.Context) {
	s, page := sc.session, sc.openPage()
	if !s.settings.Trace || !sc.step.usedPage || !s.pages.reachable(page) || len(ir.Blocks(sc.step.Step)) > 0 {
		return
	}
	if sc.step.Trace == nil {
		sc.step.Trace = &Trace{}
	}
	sc.completeTrace(ctx, sc.step.Trace, page, time.Time{})
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	// A page that cannot be pictured just now, as behind a dialog, leaves a gap in the film.
	sc.step.Picture, _ = page.Picture(ctx, s.secrets.all())
}

// completeTrace adds the page as it is, and what it has logged and sent that no earlier trace has, since a time.
func (sc *Scope) completeTrace(ctx context.Context, trace *Trace, page Page, since time.Time) {
	s := sc.session
	if s.traced[page] == nil {
		s.traced[page] = &traced{requests: map[int]*Request{}}
	}
	seen := s.traced[page]
	trace.After = sc.copyDOM(ctx, page)
	trace.Variables = sc.Variables()
	if sc.target != nil {
		trace.Target = sc.target.String()
	}
	if pointer := page.Pointer(); pointer != seen.pointer {
		trace.Pointer, seen.pointer = &pointer, pointer
	}
	console := page.Console()
	trace.Console = console[min(seen.consoleLines, len(console)):]
	seen.consoleLines = len(console)

	ctx, cancel := context.WithTimeout(ctx, traceTime)
	defer cancel()
	isOpenOrNew := func(request Request) bool {
		earlier := seen.requests[request.Number]
		return !request.Started.Before(since) && (earlier == nil || !earlier.Ended)
	}
	for _, request := range page.Requests(ctx, isOpenOrNew) {
		// A response that comes later belongs to the step that sent its request.
		if seen.requests[request.Number] == nil {
			seen.requests[request.Number] = &Request{}
			trace.Requests = append(trace.Requests, seen.requests[request.Number])
		}
		*seen.requests[request.Number] = request
	}
}
