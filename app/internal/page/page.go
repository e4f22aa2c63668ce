// Package page is the command that serves the browser's page with no relay, and what
// the host and relay commands need to serve it too.
package page

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/internal/listen"
	"example.com/mentalpoker/app/web"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol/relay"
)

// Command returns the web command.
func Command() cli.Command {
	return cli.Command{Name: "web", Summary: "Serve your own copy of the browser's page, for a table on any relay.", Flags: &command{}}
}

type command struct {
	Listen string   `default:"127.0.0.1:7353" placeholder:"ADDR" help:"HOST:PORT (default ${default}). A browser keeps its seats by this address, so use the same one to return."`
	Export cli.Path `placeholder:"DIR" help:"Write the page into this folder, for any web server to serve, and stop."`
}

func (command) Help() string {
	return `Whoever serves a page could change it, and so read the cards of those who play on it. With this command, that is you. Open the address that it prints, and paste a table's link there. Ctrl-C stops it.

Examples:

	${program} web
	${program} web --export ./site`
}

func (c command) Run(ctx context.Context) error {
	ctx, stop := console.UntilSignal(ctx)
	defer stop()
	site := web.New(web.Options{})
	slow := time.AfterFunc(2*time.Second, func() { fmt.Fprintln(os.Stderr, "Building the page's engine, which is needed only once…") })
	err := site.Wait(ctx)
	slow.Stop()
	switch {
	case err != nil:
		return err
	case c.Export != "":
		return c.export(ctx, site)
	}

	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w: choose an address of this machine with a free port", err)
	}
	fmt.Printf("Open %s in a browser. Ctrl-C stops the server.\n", relay.PageAddress(listen.LocalAddress(listener.Addr().(*net.TCPAddr))))
	server := &http.Server{Handler: site, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Serve reports the end.
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (c command) export(ctx context.Context, site *web.Site) error {
	if entries, _ := os.ReadDir(c.Export.String()); len(entries) > 0 {
		return fmt.Errorf("--export: %q is not empty: nothing is overwritten, so choose a new folder", c.Export)
	}
	fmt.Fprintln(os.Stderr, "Compressing the engine, which can take a minute…")
	fingerprint, err := site.Export(ctx, c.Export.String())
	if err != nil {
		return fmt.Errorf("--export: %w: choose a folder that can be written", err)
	}
	fmt.Printf("The page is in %s. Its fingerprint is %s.\n", console.ShellWord(c.Export), fingerprint)
	return nil
}

// ForRelay returns the page that a relay serves. If a person has started the relay,
// browsers will probably come, so the engine is built before the first one asks for it.
func ForRelay() http.Handler {
	site := web.New(web.Options{Relay: true, Warn: listen.Warn})
	if console.IsTerminal(os.Stdout) {
		site.Prepare()
	}
	return site
}
