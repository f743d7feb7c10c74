package cdp

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
	"seq/interp/internal/bounded"
)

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

func (event issueAdded) summary() engine.Issue {
	var d issueDetails
	for _, raw := range event.Issue.Details {
		_ = json.Unmarshal(raw, &d) // A kind whose fields have other types keeps its code at least.
	}
	address := cmp.Or(d.BlockedURL, d.InsecureURL, d.CookieURL, d.Request.URL, d.URL, d.SourceCodeLocation.URL)
	issue := engine.Issue{URL: bounded.Text(address, longestURL)}
	switch event.Issue.Code {
	case "ContentSecurityPolicyIssue":
		what := strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(d.ContentSecurityPolicyViolationType, "k"), "Violation"))
		issue.Kind, issue.Message = "csp", d.ViolatedDirective+" forbids "+cmp.Or(bounded.Text(d.BlockedURL, longestURL), what+" code")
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
		issue.Message = "the cookie " + wire.Quoted(cmp.Or(d.Cookie.Name, name)) + ": " +
			strings.Join(append(d.CookieExclusionReasons, d.CookieWarningReasons...), ", ")
	case "DeprecationIssue":
		issue.Kind, issue.Message = "deprecation", d.Type
	default:
		issue.Kind, issue.Message = "other", strings.TrimSpace(event.Issue.Code+" "+cmp.Or(d.ErrorType, d.Type))
	}
	return issue
}

const longestURL = 8000

func (c *browserContext) KeepIssues() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keepsIssues = true
}

func (*browserContext) AskForIssues(of engine.Tab) engine.Wait {
	var calls []*wire.Call
	for _, s := range of.(*tab).allSessions() {
		calls = append(calls, s.Send(proto.AuditsEnable{}))
	}
	return whereStillThere(calls)
}
