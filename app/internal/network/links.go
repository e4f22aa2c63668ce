package network

import (
	"fmt"
	"strings"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/internal/qrcode"
	"example.com/mentalpoker/protocol/relay"
)

// An invitation is a table's invite, as its host is shown it.
type invitation struct {
	relay.Invite
	// local says that no other machine can reach the table.
	local bool
	// awaited is how many more must sit down before play begins, or 0 to say nothing of that.
	awaited int
}

// notes returns the sentences that follow the invites.
func (i invitation) notes() (notes []string) {
	if i.local {
		notes = append(notes, "These work only on this machine. For others, host with --listen 0.0.0.0:7352.")
	}
	if i.awaited > 0 {
		notes = append(notes, fmt.Sprintf("Waiting for %s.", view.Count(i.awaited, "player")))
	}
	return notes
}

// text words every way to the table. The players' link comes last, so that it stays in
// sight in a small window. Height is that of the terminal, or 0 for no QR code.
func (i invitation) text(program string, height int) string {
	links, watching := i.Links(), i.Watching()
	var text strings.Builder
	fmt.Fprintf(&text, "\nTo watch:\n  %s watch %s\nTo watch in a browser:\n  %s\n", program, watching.Reveal(), watching.Links()[0])
	fmt.Fprintf(&text, "To take a seat:\n  %s join %s\n", program, i.Reveal())
	if height > 0 && !i.local {
		// The link and the list of who has sat down take about this many lines under the code.
		const below = 12
		code := qrcode.ForTerminal(links[0])
		text.WriteString("\n" + code)
		if height < strings.Count(code, "\n")+below {
			text.WriteString("To scan that code, make this window taller or scroll up.\n")
		}
	}
	fmt.Fprintf(&text, "To play in a browser:\n  %s\n", links[0])
	if len(links) > 1 {
		var others []string
		for _, link := range links[1:] {
			page, _, _ := strings.Cut(link, "#")
			others = append(others, page)
		}
		fmt.Fprintf(&text, "If that does not open, put one of these before the #: %s\n", strings.Join(others, " "))
	}
	return strings.TrimSuffix(text.String()+strings.Join(i.notes(), "\n"), "\n")
}
