package examples_test

import (
	"net/http/httptest"
	"testing"

	"seq/examples/shop"
	"seq/stdlib/seqtest"
)

func TestExamples(t *testing.T) {
	server := httptest.NewServer(shop.Handler())
	t.Cleanup(server.Close)
	seqtest.Run(t, ".", seqtest.Options{BaseURL: server.URL})
}
