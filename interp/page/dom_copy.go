package page

import (
	"cmp"
	"context"
	"encoding/base64"
	"maps"
	"mime"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/locator"
)

// largestAsset is the size of the largest file that goes with a copy of a page.
const largestAsset = 2 << 20

// CopyDOM copies the documents that the tab shows, and adds to the assets what they use and it lacks.
func (t *Tab) CopyDOM(ctx context.Context, secrets []string, assets map[string]string) (*interp.DOM, error) {
	var dom *interp.DOM
	err := t.Inspector.Inspect(ctx, func(top Document) error {
		dom = &interp.DOM{}
		documents, err := top.WithFrames(ctx)
		for _, document := range documents {
			var copied struct {
				Document string
				Assets   map[string]string
				Used     []string
			}
			known := slices.AppendSeq([]string{}, maps.Keys(assets))
			args := []any{append([]string{}, secrets...), interp.CredentialName.String(), known}
			if err := document.Call(ctx, ScriptNamed("serialize"), "serializeDocument", &copied, args...); err != nil {
				return err
			}
			maps.Copy(assets, copied.Assets)
			dom.Assets = append(dom.Assets, copied.Used...)
			dom.Documents = append(dom.Documents, interp.DocumentCopy{Frames: frameSelectors(document.Frame), JSON: copied.Document})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	addFiles(ctx, t.Network.Exchanges(), dom, assets)
	return dom, nil
}

func frameSelectors(way locator.Locator) []string {
	selectors := []string{}
	for _, link := range way {
		selectors = append(selectors, link.Selector)
	}
	return selectors
}

// addFiles takes pictures, fonts and foreign style sheets from what the browser has loaded, so that no request is made again.
func addFiles(ctx context.Context, exchanges []Exchange, dom *interp.DOM, assets map[string]string) {
	for _, x := range slices.Backward(exchanges) {
		// A sheet that the page cannot read does not tell which fonts it uses.
		if x.Type == "font" {
			dom.Assets = append(dom.Assets, x.URL)
		}
		_, isKnown := assets[x.URL]
		if isKnown || !x.ended || x.Failure != "" || x.Size > largestAsset || !slices.Contains(dom.Assets, x.URL) {
			continue
		}
		body, err := x.Body(ctx)
		if err != nil || len(body.Data) == 0 {
			continue
		}
		_, headers := x.Headers()
		mediaType, _, _ := mime.ParseMediaType(headers["content-type"])
		if x.Type == "stylesheet" {
			assets[x.URL] = body.Text
		} else {
			assets[x.URL] = "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(body.Data)
		}
	}
}

// Requests gives those of the log that are wanted, by their numbers, with the bodies of the ones that scripts and forms sent.
func (t *Tab) Requests(ctx context.Context, wanted func(interp.Request) bool) []interp.Request {
	var requests []interp.Request
	for _, x := range t.Network.Exchanges() {
		request := interp.Request{Number: x.Number, Ended: x.ended, NetworkLine: networkLine(x)}
		if !wanted(request) {
			continue
		}
		request.RequestHeaders, request.Headers = x.Headers()
		if posted, err := x.Posted(ctx); err == nil {
			request.RequestBody = posted.Text
		}
		isData := (x.Type == "fetch" || x.Type == "xhr") && !strings.HasPrefix(request.Headers["content-type"], "text/html")
		if x.ended && isData && x.Size <= largestAsset {
			body, _ := x.Body(ctx) // One that the browser has dropped is left out.
			request.Body = body.Text
		}
		requests = append(requests, request)
	}
	return requests
}

func networkLine(x Exchange) interp.NetworkLine {
	return interp.NetworkLine{
		Method: x.Method, URL: x.URL, Status: x.Status, Failure: x.Failure,
		Started: x.Started, DurationMs: interp.InMilliseconds(x.Duration),
	}
}

// Pointer is where the mouse is, in the top document's view.
func (t *Tab) Pointer() [2]float64 {
	at := cmp.Or(t.mouse.position(), &Point{})
	return [2]float64{at.X, at.Y}
}
