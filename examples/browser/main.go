//go:build !js

package main

import (
	"context"
	"embed"
	"flag"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"time"

	"example.com/mentalpoker/app/web"
)

//go:embed web
var embedded embed.FS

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
	files, err := fs.Sub(embedded, "web")
	if err != nil {
		return err
	}
	// The page's engine is this same package, whose main function is then that of main_js.go.
	site := web.New(web.Options{Files: files})
	fmt.Fprintln(os.Stderr, "Building the engine for WebAssembly…")
	if err := site.Wait(context.Background()); err != nil {
		return err
	}
	fmt.Printf("Open http://%s/ in a browser. Ctrl-C stops the server.\n", listener.Addr())
	return (&http.Server{Handler: site, ReadHeaderTimeout: 10 * time.Second}).Serve(listener)
}
