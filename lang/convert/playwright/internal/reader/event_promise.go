package reader

// listenedFor is a promise made by hand that a listener fulfils.
type listenedFor struct{ settled, outcome *binding }

// listens lists the methods that add a listener.
var listens = []string{"on", "once", "exposeFunction", "exposeBinding"}

// promiseOfEvent reads such a promise. To await it is to let the listeners see their logs until it is fulfilled.
func (r *eventReader) promiseOfEvent(executor value) value {
	promise := &listenedFor{r.newVariable("settled", literal(false)), r.newVariable("outcome", literal(nil))}
	first := len(r.test.listeners)
	steps := r.block(func() {
		r.callback(executor, host{path: "fulfil", of: promise}, unknown{"import cannot follow a promise that a listener rejects"})
	})
	r.refuseMisses(steps)
	r.emit(steps...)
	own := r.test.listeners[first:]
	if len(own) == 0 {
		cannot("import cannot follow a promise made by hand")
	}
	for _, l := range own {
		l.watched = append(l.watched, promise.settled, promise.outcome)
	}
	return r.later(func() value {
		steps := r.flow.rounds(nil, func() ending {
			for _, l := range own {
				r.replay(l)
			}
			return falls
		})
		r.waitUntilOn(nil, r.data(promise.settled.value), nil, steps...)
		return promise.outcome.value
	})
}

func (r *eventReader) fulfil(promise *listenedFor, outcome value) {
	r.when(negate(r.data(promise.settled.value)), func() {
		r.assign(promise.settled, literal(true))
		if !isUndefined(outcome) {
			r.assign(promise.outcome, outcome)
		}
	}, func() {})
}

// asListener gives a function for the `resolve` of such a promise, and any other value as it is.
func (r *eventReader) asListener(handler value) value {
	h, _ := handler.(host)
	if _, fulfils := h.of.(*listenedFor); !fulfils {
		return handler
	}
	return r.inline(r.loader.ownFunction("passingTo"), undefined{}, []value{handler})
}
