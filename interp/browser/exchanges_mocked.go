package browser

import (
	"slices"

	"github.com/go-rod/rod/lib/proto"
)

// mockedBodies holds the bodies of the latest mocked responses. The browser's lasting store of
// bodies has only those that came over the network. t.mu guards it.
type mockedBodies []mockedBody

type mockedBody struct {
	id   proto.NetworkRequestID
	body []byte
}

func (t *Tab) keepMockedBody(id proto.NetworkRequestID, body []byte) {
	kept := Noted[mockedBodies](&t.Notes)
	t.locked(func() { *kept = append((*kept)[max(len(*kept)-mostExchanges+1, 0):], mockedBody{id, body}) })
}

func (t *Tab) mockedBody(id proto.NetworkRequestID) (body []byte, mocked bool) {
	kept := Noted[mockedBodies](&t.Notes)
	t.locked(func() {
		for _, each := range slices.Backward(*kept) {
			if each.id == id {
				body, mocked = each.body, true
				return
			}
		}
	})
	return body, mocked
}
