package page

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/page/internal/cdp"
)

// Issue is a problem that the browser itself found in a page.
type Issue struct {
	// Kind is csp, cors, mixed-content, cookie, deprecation or other.
	Kind    string `json:"kind"`
	Message string `json:"message"`
	URL     string `json:"url"`
}

type issueLog struct {
	all      []Issue
	count    int
	watching []*session
}

// issueDetails joins the fields of the several kinds that say most.
type issueDetails struct {
	BlockedURL, ViolatedDirective, ContentSecurityPolicyViolationType string
	IsReportOnly                                                      bool
	CorsErrorStatus                                                   struct{ CorsError string }
	InsecureURL, ResolutionStatus                                     string
	Cookie                                                            struct{ Name string }
	CookieURL, RawCookieLine                                          string
	CookieExclusionReasons, CookieWarningReasons                      []string
	Type, ErrorType, URL                                              string
	Request, SourceCodeLocation                                       struct{ URL string }
}

type issueAdded struct {
	Issue struct {
		Code    string
		Details map[string]json.RawMessage
	}
}

// KeepIssues has the context's tabs keep their issues from the start, and so across navigations.
func (c *Context) KeepIssues() { c.onSession(func(s *session) { s.watchIssues() }) }

// watchIssues also brings those that the current page has had so far.
func (s *session) watchIssues() *cdp.Call {
	t := s.tab
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.issues.watching, s) {
		t.issues.watching = bounded(t.issues.watching, s, mostMessages, func(old *session) bool { return t.sessions[old.ID()] == nil })
		cdp.OnRaw(s.Session, "Audits.issueAdded", func(event issueAdded) {
			issue := event.summary()
			t.locked(func() {
				if !slices.Contains(t.issues.all, issue) {
					t.issues.count++
					t.issues.all = bounded(t.issues.all, issue, mostMessages, nil)
				}
			})
		})
	}
	return s.Send(proto.AuditsEnable{})
}

// Issues returns the tab's issues, oldest first, each once.
func (t *Tab) Issues(ctx context.Context) ([]Issue, error) {
	for _, s := range t.allSessions() {
		if err := t.await(ctx, nil, s.watchIssues()); err != nil && !isReplaced(err) {
			return nil, err
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.issues.all), nil
}

func (event issueAdded) summary() Issue {
	var d issueDetails
	for _, raw := range event.Issue.Details {
		_ = json.Unmarshal(raw, &d) // A kind whose fields have other types keeps its code at least.
	}
	issue := Issue{URL: clipped(cmp.Or(d.BlockedURL, d.InsecureURL, d.CookieURL, d.Request.URL, d.URL, d.SourceCodeLocation.URL), longestURL)}
	switch event.Issue.Code {
	case "ContentSecurityPolicyIssue":
		what := strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(d.ContentSecurityPolicyViolationType, "k"), "Violation"))
		issue.Kind, issue.Message = "csp", d.ViolatedDirective+" forbids "+cmp.Or(clipped(d.BlockedURL, longestURL), what+" code")
		if d.IsReportOnly {
			issue.Message += " (report only)"
		}
	case "CorsIssue":
		issue.Kind, issue.Message = "cors", d.CorsErrorStatus.CorsError+" for "+issue.URL
	case "MixedContentIssue":
		issue.Kind, issue.Message = "mixed-content", d.ResolutionStatus+" for "+issue.URL
	case "CookieIssue":
		name, _, _ := strings.Cut(d.RawCookieLine, "=")
		issue.Kind = "cookie"
		issue.Message = "the cookie " + quoted(cmp.Or(d.Cookie.Name, name)) + ": " + strings.Join(append(d.CookieExclusionReasons, d.CookieWarningReasons...), ", ")
	case "DeprecationIssue":
		issue.Kind, issue.Message = "deprecation", d.Type
	default:
		issue.Kind, issue.Message = "other", strings.TrimSpace(event.Issue.Code+" "+cmp.Or(d.ErrorType, d.Type))
	}
	return issue
}
