package relay

import "strings"

// Links returns the invite as a link to the page at each of its relay's addresses. The
// invite is the link's fragment, which a browser never sends. [ParseInvite] reads links too.
func (i Invite) Links() []string {
	links := make([]string, len(i.servers))
	for n, address := range i.servers {
		links[n] = PageAddress(address) + "#" + i.Reveal()
	}
	return links
}

// PageAddress returns where a browser finds the relay that is at an address, as
// [ParseServers] returns it.
func PageAddress(address string) string {
	scheme, usualPort := "http://", ":80"
	address, secure := strings.CutPrefix(address, "tls://")
	if secure {
		scheme, usualPort = "https://", ":443"
	}
	host, path, _ := strings.Cut(address+"/", "/")
	return scheme + strings.TrimSuffix(host, usualPort) + "/" + path
}

// withoutPage returns the fragment of a link, and any other text as it is.
func withoutPage(text string) string { return text[strings.LastIndex(text, "#")+1:] }
