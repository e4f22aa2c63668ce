// Package qrcode draws QR codes, for terminals and pages.
package qrcode

import (
	"strings"

	"rsc.io/qr/coding"
)

// Rows returns the QR code of a text: a string for each row, in which "1" is black and
// "0" white, with no margin. It returns nil if the text is too long for any code.
func Rows(text string) []string {
	// Package qr would do this, but brings the PNG codec into a browser's download.
	data := coding.String(text)
	for version := coding.Version(coding.MinVersion); version <= coding.MaxVersion; version++ {
		if data.Bits(version) > 8*version.DataBytes(coding.L) {
			continue
		}
		// Neither can fail, since the version is valid and the text fits it.
		plan, _ := coding.NewPlan(version, coding.L, 0)
		code, _ := plan.Encode(data)
		rows := make([]string, code.Size)
		for y := range rows {
			row := []byte(strings.Repeat("0", code.Size))
			for x := range row {
				if code.Black(x, y) {
					row[x] = '1'
				}
			}
			rows[y] = string(row)
		}
		return rows
	}
	return nil
}

// ForTerminal returns the QR code of a text in block characters, two rows to a line. It
// sets black on white itself, since not every camera reads a code in reverse.
func ForTerminal(text string) string {
	const margin = 2
	rows := Rows(text)
	black := func(x, y int) int {
		if min(x, y) < 0 || max(x, y) >= len(rows) {
			return 0
		}
		return int(rows[y][x] - '0')
	}
	blocks := []string{" ", "▀", "▄", "█"}
	var drawn strings.Builder
	for y := -margin; y < len(rows)+margin; y += 2 {
		drawn.WriteString("\x1b[38;5;16;48;5;231m")
		for x := -margin; x < len(rows)+margin; x++ {
			drawn.WriteString(blocks[black(x, y)+2*black(x, y+1)])
		}
		drawn.WriteString("\x1b[0m\n")
	}
	return drawn.String()
}
