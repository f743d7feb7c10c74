package page

import (
	"encoding/json"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/locator"
	"seq/interp/page/internal/cdp"
)

// Watch looks out for the targets in every page that the context loads from now on. Matched must not block.
func (c *Context) Watch(targets []locator.Locator, matched func(locator.Locator)) {
	source := inspectScript().starter("watchTargets", targets)
	c.onSession(func(s *session) {
		cdp.On(s.Session, func(event proto.RuntimeBindingCalled) {
			var report struct{ Matched *int }
			if event.Name == observerBinding && json.Unmarshal([]byte(event.Payload), &report) == nil && report.Matched != nil {
				matched(targets[*report.Matched])
			}
		})
		s.Send(proto.RuntimeAddBinding{Name: observerBinding, ExecutionContextName: worldName})
		s.Send(proto.PageAddScriptToEvaluateOnNewDocument{Source: source, WorldName: worldName, RunImmediately: true})
	})
}
