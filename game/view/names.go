package view

import "fmt"

const leftToRight = '\u200e'

// Names returns what to call each seat, given the names that the seats chose.
func Names(given []string) []string {
	names := make([]string, len(given))
	for seat, name := range given {
		names[seat] = Clean(name)
		if name == "" {
			names[seat] = fmt.Sprint("Seat ", seat)
		}
	}
	return names
}
