// Package chart draws the report's three kinds of plot as self-contained SVG.
package chart

import (
	"fmt"
	"html"
	"strings"
	"unicode/utf8"
)

const (
	ink, faint, grid = "#1f2328", "#59636e", "#e3e7eb"
	fontSize         = 13
	lineHeight       = 15
	margin           = 16
	// Every plot starts below its heading.
	headHeight = 82
)

// Colour returns the colour of series i. The first eight are Okabe and Ito's,
// which people with any common colour blindness can tell apart, with grey for yellow.
func Colour(i int) string {
	palette := [...]string{"#0072b2", "#d55e00", "#e69f00", "#cc79a7", "#56b4e9", "#009e73", "#8c8c8c", "#000000", "#6a3d9a", "#8c510a"}
	return palette[i%len(palette)]
}

// A Heading is a plot's title, the line under it, and the key to its whiskers.
type Heading struct{ Title, Subtitle, Key string }

// A canvas escapes all text, so any string may be drawn on it.
type canvas struct{ strings.Builder }

// newCanvas paints its own background, to stay legible on a dark page.
func newCanvas(h Heading, width, height float64) *canvas {
	c := &canvas{}
	width = max(width, 2*margin+textWidth(h.Title)*16/fontSize)
	fmt.Fprintf(c, `<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 %.0f %.0f" width="%.0[1]f" height="%.0[2]f" `+
		`font-family="system-ui, Helvetica, Arial, sans-serif" font-size="%d">`+"\n<title>%s</title>\n", width, height, fontSize, html.EscapeString(h.Title))
	c.rect(0, 0, width, height, "#fff")
	c.text(margin, 22, title, ink, h.Title)
	c.text(margin, 43, start, faint, h.Subtitle)
	c.whisker(margin, 63, margin+22, 63, ink)
	c.text(margin+30, 63, start, faint, h.Key)
	return c
}

func (c *canvas) finish() string { return c.String() + "</svg>\n" }

// A style is the attributes of a piece of text.
type style string

const (
	start  style = ``
	middle style = ` text-anchor="middle"`
	end    style = ` text-anchor="end"`
	bold   style = ` font-weight="600"`
	title  style = bold + ` font-size="16"`
)

// text centres the line on y.
func (c *canvas) text(x, y float64, s style, colour, text string) {
	fmt.Fprintf(c, `<text x="%.1f" y="%.1f" fill="%s"%s>%s</text>`+"\n", x, y+0.35*fontSize, colour, s, html.EscapeString(text))
}

func (c *canvas) rect(x, y, width, height float64, colour string) {
	fmt.Fprintf(c, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`+"\n", x, y, width, height, colour)
}

func (c *canvas) line(x1, y1, x2, y2, width float64, colour string) {
	fmt.Fprintf(c, `<path d="M%.1f %.1fL%.1f %.1f" stroke="%s" stroke-width="%g"/>`+"\n", x1, y1, x2, y2, colour, width)
}

func (c *canvas) dashes(x1, y1, x2, y2 float64, colour string) {
	fmt.Fprintf(c, `<path d="M%.1f %.1fL%.1f %.1f" stroke="%s" stroke-width="2" stroke-dasharray="5 4"/>`+"\n", x1, y1, x2, y2, colour)
}

// whisker draws a level or an upright interval, with a cap on each end.
func (c *canvas) whisker(x1, y1, x2, y2 float64, colour string) {
	dx, dy := 4.0, 0.0
	if y1 == y2 {
		dx, dy = dy, dx
	}
	c.line(x1, y1, x2, y2, 1.2, colour)
	c.line(x1-dx, y1-dy, x1+dx, y1+dy, 1.2, colour)
	c.line(x2-dx, y2-dy, x2+dx, y2+dy, 1.2, colour)
}

// dot shows its tip under the pointer.
func (c *canvas) dot(x, y float64, colour, tip string) {
	fmt.Fprintf(c, `<circle cx="%.1f" cy="%.1f" r="4" fill="%s"><title>%s</title></circle>`+"\n", x, y, colour, html.EscapeString(tip))
}

// textWidth is a generous guess, since the reader's font is unknown.
func textWidth(text string) float64 { return 0.58 * fontSize * float64(utf8.RuneCountInString(text)) }
