package cli

import (
	"os"
	"os/user"
	"path/filepath"
	"strings"
)

// A Path is a flag or argument that names a file or folder. A leading ~ stands for
// the home folder, since a shell does not expand it in --flag=~/name.
type Path string

// UnmarshalText expands ~ and ~USER as a shell would, and changes nothing else.
func (p *Path) UnmarshalText(text []byte) error {
	*p = Path(text)
	first, _, _ := strings.Cut(filepath.ToSlash(string(text)), "/")
	rest := string(text[len(first):])
	name, hasTilde := strings.CutPrefix(first, "~")
	if !hasTilde {
		return nil
	}
	if name == "" {
		home, err := os.UserHomeDir()
		*p = Path(home + rest)
		return err
	}
	if account, err := user.Lookup(name); err == nil {
		*p = Path(account.HomeDir + rest)
	}
	return nil
}

// String returns the path.
func (p Path) String() string { return string(p) }
