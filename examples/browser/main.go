// Command browser builds the engine for WebAssembly, and serves a page on which it
// deals a hand, catches a cheat and audits a log. See docs/browser.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"time"
)

func main() {
	port := flag.Uint("port", 0, "the port to serve on; 0 picks a free one")
	if flag.Parse(); flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*port); err != nil {
		fmt.Fprintln(os.Stderr, "browser:", err)
		os.Exit(1)
	}
}

func run(port uint) error {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return fmt.Errorf("%w: choose another -port, or leave it out", err)
	}
	fmt.Fprintln(os.Stderr, "Building the engine for WebAssembly…")
	// An interrupt during the build must still remove its temporary folder.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	built, err := build(ctx)
	if stop(); err != nil {
		return err
	}
	handler, err := newSite(built)
	if err != nil {
		return err
	}
	fmt.Printf("Open http://%s/ in a browser. Ctrl-C stops the server.\n", listener.Addr())
	return (&http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}).Serve(listener)
}
