package bench

import (
	"fmt"
	"os"
	"text/tabwriter"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/group/catalog"
)

// Groups returns the groups command.
func Groups() cli.Command {
	return cli.Command{Name: "groups", Summary: "List the groups, and the code path that each uses on this CPU.", Flags: &groupsCommand{}}
}

type groupsCommand struct{}

func (groupsCommand) Help() string {
	return "Example:\n\n\tmentalpoker groups"
}

func (groupsCommand) Run() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "GROUP\tSECURITY\tELEMENT\tCONSTANT TIME\tCODE PATH")
	for _, g := range catalog.All() {
		info, constant := g.Info(), "no"
		if info.ConstantTime {
			constant = "yes"
		}
		fmt.Fprintf(table, "%s\t%d bits\t%d bytes\t%s\t%s\n", info.Name, info.SecurityBits, info.ElementSize, constant, info.Path)
	}
	return table.Flush()
}
