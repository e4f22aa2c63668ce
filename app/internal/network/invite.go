package network

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/internal/durable"
	"example.com/mentalpoker/protocol/relay"
)

type inviteFlags struct {
	// A pasted invite may have been broken into several words.
	Invite     []string `arg:"" optional:"" help:"The invite, or a file that holds it. With none, or -, it is read from standard input, which keeps it out of the process list."`
	InviteFile cli.Path `placeholder:"FILE" help:"Read the invite from this file."`
}

// fromStandardInput reports whether the invite is to be read from there.
func (f inviteFlags) fromStandardInput() bool {
	text := strings.Join(f.Invite, " ") + f.InviteFile.String()
	return text == "" || text == "-"
}

func (f inviteFlags) read(ctx context.Context) (relay.Invite, error) {
	text := strings.Join(f.Invite, " ")
	switch {
	case f.InviteFile != "" && text != "":
		return relay.Invite{}, errors.New("give the invite or --invite-file, not both")
	case f.fromStandardInput():
		return askForInvite(ctx)
	case f.InviteFile != "":
		return readInviteFile(f.InviteFile.String())
	}
	var path cli.Path
	if path.UnmarshalText([]byte(text)) == nil && exists(path.String()) {
		return readInviteFile(path.String())
	}
	invite, err := relay.ParseInvite(text)
	if err != nil && console.WithoutSecrets(text) == text {
		err = fmt.Errorf("%w, and no file has that name", err)
	}
	return invite, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func readInviteFile(path string) (relay.Invite, error) {
	file, err := os.Open(path)
	if err != nil {
		return relay.Invite{}, fmt.Errorf("%s: name the file that 'host --invite-file' wrote", console.WithoutSecrets(err.Error()))
	}
	defer func() { _ = file.Close() }() // It was only read.
	invite, err := readInvite(file)
	if err != nil {
		err = fmt.Errorf("%q: %w", path, err)
	}
	return invite, err
}

func readInvite(r io.Reader) (relay.Invite, error) {
	text, err := console.ReadText(r)
	if err != nil {
		return relay.Invite{}, err
	}
	return relay.ParseInvite(text)
}

func askForInvite(ctx context.Context) (invite relay.Invite, err error) {
	type answer struct {
		invite relay.Invite
		err    error
	}
	answered := make(chan answer, 1)
	go func() {
		read := readInvite
		if console.IsTerminal(os.Stdin) {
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

// checkInviteFile returns an error unless an invite can be written at path. It may
// replace only an earlier invite, or an empty file.
func checkInviteFile(path string) error {
	if err := console.CheckWritable(path); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		if _, err := readInviteFile(path); err != nil {
			return fmt.Errorf("%q holds something other than an invite", path)
		}
	}
	return nil
}

// writeInviteFile makes the file appear whole, so that a script can wait for it. Only
// its owner can read it.
func writeInviteFile(path string, invite relay.Invite) error {
	if err := checkInviteFile(path); err != nil {
		return err
	}
	return durable.Replace(path, []byte(invite.Reveal()+"\n"), 0o600)
}
