package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/internal/durable"
	"example.com/mentalpoker/protocol/relay"
)

// maxInvite is more than any invite takes, in any encoding.
const maxInvite = 64 << 10

type inviteFlags struct {
	// A pasted invite may have been broken into several words.
	Invite     []string `arg:"" optional:"" help:"The invite, or a file that holds it. With none, or -, it is read from standard input, which keeps it out of the process list."`
	InviteFile string   `placeholder:"FILE" help:"Read the invite from this file."`
}

func (f inviteFlags) read(ctx context.Context) (relay.Invite, error) {
	text := strings.Join(f.Invite, " ")
	_, notAFile := os.Stat(text)
	switch {
	case f.InviteFile != "" && text != "":
		return relay.Invite{}, errors.New("give the invite or --invite-file, not both")
	case f.InviteFile == "-", f.InviteFile == "" && (text == "" || text == "-"):
		return askForInvite(ctx)
	case f.InviteFile != "":
		return readInviteFile(f.InviteFile)
	case notAFile == nil:
		return readInviteFile(text)
	}
	invite, err := relay.ParseInvite(text)
	if err != nil && cli.WithoutSecrets(text) == text {
		err = fmt.Errorf("%w, and no file has that name", err)
	}
	return invite, err
}

func readInviteFile(path string) (relay.Invite, error) {
	file, err := os.Open(path)
	if err != nil {
		return relay.Invite{}, fmt.Errorf("%s: name the file that 'host --invite-file' wrote", cli.WithoutSecrets(err.Error()))
	}
	defer func() { _ = file.Close() }() // it was only read
	invite, err := readInvite(file)
	if err != nil {
		err = fmt.Errorf("%q: %w", path, err)
	}
	return invite, err
}

func readInvite(r io.Reader) (relay.Invite, error) {
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(r, maxInvite), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return relay.Invite{}, err
	}
	return relay.ParseInvite(string(text))
}

func askForInvite(ctx context.Context) (invite relay.Invite, err error) {
	type answer struct {
		invite relay.Invite
		err    error
	}
	answered := make(chan answer, 1)
	go func() {
		read := readInvite
		if cli.IsTerminal(os.Stdin) {
			fmt.Fprint(os.Stderr, "Paste the invite, and press Enter: ")
			read = readTypedInvite
		}
		invite, err := read(os.Stdin)
		answered <- answer{invite, err}
	}()
	select {
	case a := <-answered:
		return a.invite, a.err
	case <-ctx.Done():
		return invite, ctx.Err()
	}
}

// readTypedInvite reads until it has a whole invite, or an empty line after part of one.
func readTypedInvite(r io.Reader) (relay.Invite, error) {
	var text string
	for lines := bufio.NewScanner(r); lines.Scan() && (text == "" || lines.Text() != ""); {
		text += lines.Text()
		if invite, err := relay.ParseInvite(text); !errors.Is(err, relay.ErrInvite) {
			return invite, err
		}
		fmt.Fprint(os.Stderr, "Paste the rest, or press Enter to stop: ")
	}
	return relay.ParseInvite(text)
}

// writeInviteFile replaces only an earlier invite. The file appears whole, so that a
// script can wait for it, and only its owner can read it.
func writeInviteFile(path string, invite relay.Invite) error {
	if info, err := os.Stat(path); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%q is not a plain file", path)
		} else if _, err := readInviteFile(path); err != nil {
			return fmt.Errorf("%q holds something other than an invite", path)
		}
	}
	return durable.Replace(path, []byte(invite.Reveal()+"\n"), 0o600)
}
