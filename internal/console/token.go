package console

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/mentalpoker/app/cli"
)

// TokenVariable is the environment variable that may hold a relay's token.
const TokenVariable = "MENTALPOKER_TOKEN"

// TokenFlag gives the token that a relay asks of those who open a table. There is no
// flag for the token itself, since other users of a machine can read its command lines.
type TokenFlag struct {
	TokenFile cli.Path `placeholder:"FILE" help:"Read the relay's token for opening tables from this file. The default is $$MENTALPOKER_TOKEN."`
}

// Token returns the token, which is empty if none was given.
func (f TokenFlag) Token() (string, error) {
	if f.TokenFile == "" {
		return strings.TrimSpace(os.Getenv(TokenVariable)), nil
	}
	file, err := os.Open(f.TokenFile.String())
	if err != nil {
		return "", fmt.Errorf("--token-file: %w: name a file that holds the token", err)
	}
	defer func() { _ = file.Close() }() // It was only read.
	text, err := ReadText(file)
	if err != nil {
		return "", fmt.Errorf("--token-file: %w", err)
	}
	if text == "" {
		return "", fmt.Errorf("--token-file: %q is empty: put the token in it", f.TokenFile)
	}
	return text, nil
}

// ReadText reads a short text, such as a token or an invite, as any editor saves it:
// in UTF-8 or UTF-16, and with any space around it. It stops at 64 KiB.
func ReadText(r io.Reader) (string, error) {
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(r, 64<<10), unicode.BOMOverride(transform.Nop)))
	return strings.TrimSpace(string(text)), err
}
