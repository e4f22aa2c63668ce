package page

import (
	"fmt"
	"strings"

	"example.com/mentalpoker/internal/qrcode"
	"example.com/mentalpoker/protocol/relay"
)

// Links words a table's links for its host. The QR code is for a terminal alone.
func Links(invite relay.Invite, withCode bool) string {
	links := invite.Links()
	var text strings.Builder
	fmt.Fprintf(&text, "To watch in a browser:\n  %s\nTo play in a browser:\n  %s\n", invite.Watching().Links()[0], links[0])
	if len(links) > 1 {
		var others []string
		for _, link := range links[1:] {
			page, _, _ := strings.Cut(link, "#")
			others = append(others, page)
		}
		fmt.Fprintf(&text, "If that does not open, put one of these before the #: %s\n", strings.Join(others, " "))
	}
	if withCode {
		text.WriteString("\n" + qrcode.ForTerminal(links[0]))
	}
	return text.String()
}
