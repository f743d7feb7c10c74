package page

import (
	"slices"

	"github.com/go-rod/rod/lib/proto"
)

// mockedBody is that of a response which a route gave. The browser's lasting store of bodies has only those that came over the network.
type mockedBody struct {
	id   proto.NetworkRequestID
	body []byte
}

func (c *Context) keepMockedBody(id proto.NetworkRequestID, body []byte) {
	const most = 4000
	c.mu.Lock()
	defer c.mu.Unlock()
	c.mockedBodies = bounded(c.mockedBodies, mockedBody{id, body}, most, nil)
}

func (c *Context) mockedBody(id proto.NetworkRequestID) (body []byte, mocked bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, each := range slices.Backward(c.mockedBodies) {
		if each.id == id {
			return each.body, true
		}
	}
	return nil, false
}
