package chart

// A Value is a measurement, and the interval around it if it has one.
type Value struct{ Mid, Low, High float64 }

// A Row names one bar in each panel.
type Row struct{ Label, Note, Colour string }

// A Panel is one quantity, with a value for each row.
type Panel struct {
	Title  string
	Values []Value
	Format func(float64) string
}

// Bars draws the panels side by side, each on its own linear scale from zero.
func Bars(h Heading, rows []Row, panels ...Panel) string {
	const plotWidth, rowHeight, barHeight, valueWidth = 620, 28, 16, 76
	var labels, notes float64
	for _, r := range rows {
		labels, notes = max(labels, textWidth(r.Label)+8), max(notes, textWidth(r.Note))
	}
	left, top := margin+labels+notes, float64(headHeight+26)
	centre := func(row int) float64 { return top + rowHeight*(float64(row)+0.5) }
	c := newCanvas(h, left+plotWidth+margin, top+rowHeight*float64(len(rows))+margin)
	for i, r := range rows {
		c.line(margin, centre(i)-rowHeight/2, left+plotWidth, centre(i)-rowHeight/2, 1, grid)
		c.text(margin, centre(i), bold, ink, r.Label)
		c.text(margin+labels, centre(i), start, faint, r.Note)
	}
	width := plotWidth / float64(len(panels))
	for p, panel := range panels {
		x, largest := left+width*float64(p), 0.0
		c.text(x, top-14, bold, ink, panel.Title)
		for _, v := range panel.Values {
			largest = max(largest, v.Mid, v.High)
		}
		for i, v := range panel.Values {
			if v.Mid <= 0 {
				continue
			}
			scale, y := (width-valueWidth)/largest, centre(i)
			c.rect(x, y-barHeight/2, max(scale*v.Mid, 1.5), barHeight, rows[i].Colour)
			if v.High > v.Low {
				c.whisker(x+scale*v.Low, y, x+scale*v.High, y, ink)
			}
			c.text(x+scale*max(v.Mid, v.High)+7, y, start, ink, panel.Format(v.Mid))
		}
	}
	return c.finish()
}
