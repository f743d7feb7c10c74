// Command serve runs the example shop on this machine.
package main

import (
	"flag"
	"log"
	"net/http"
	"time"

	"seq/examples/shop"
)

func main() {
	port := flag.String("port", "4380", "the port to listen on")
	flag.Parse()
	server := &http.Server{Addr: "127.0.0.1:" + *port, Handler: shop.Handler(), ReadHeaderTimeout: 10 * time.Second}
	log.Printf("The shop is at http://localhost:%s/ and any email signs in with the password %q.", *port, shop.Password)
	log.Fatal(server.ListenAndServe())
}
