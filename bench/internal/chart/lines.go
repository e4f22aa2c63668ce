package chart

import (
	"cmp"
	"math"
	"slices"
)

// A Point has positive coordinates.
type Point struct {
	X float64
	Y Value
}

// A Series is at least one point, in order of X.
type Series struct {
	Label, Colour string
	Points        []Point
	Dashed        bool
}

// An Axis is logarithmic. With no Ticks it gets round ones.
type Axis struct {
	Title  string
	Ticks  []float64
	Format func(float64) string
}

// A scale maps values from low to high onto positions from near to far.
type scale struct{ low, high, near, far float64 }

func newScale(values []float64, near, far float64) scale {
	low, high := slices.Min(values), slices.Max(values)
	pad := max(math.Pow(high/low, 0.05), 1.05)
	return scale{low / pad, high * pad, near, far}
}

func (s scale) at(v float64) float64 {
	return s.near + (s.far-s.near)*math.Log(v/s.low)/math.Log(s.high/s.low)
}

// ticks returns the sparsest round values of which at least three are in range.
func (s scale) ticks() (ticks []float64) {
	for _, steps := range [][]float64{{1}, {1, 2, 5}} {
		ticks = nil
		for decade := math.Pow(10, math.Floor(math.Log10(s.low))); decade <= s.high; decade *= 10 {
			for _, step := range steps {
				if v := step * decade; v >= s.low && v <= s.high {
					ticks = append(ticks, v)
				}
			}
		}
		if len(ticks) >= 3 {
			return ticks
		}
	}
	return s.evenTicks()
}

// evenTicks is for a range so narrow that it is nearly linear. It returns the multiples
// of the largest round step that has at least three in range.
func (s scale) evenTicks() (ticks []float64) {
	for decade := math.Pow(10, math.Ceil(math.Log10(s.high-s.low))); ; decade /= 10 {
		for _, step := range []float64{decade, decade / 2, decade / 5} {
			ticks = nil
			for n := math.Ceil(s.low / step); n*step <= s.high; n++ {
				ticks = append(ticks, n*step)
			}
			if len(ticks) >= 3 {
				return ticks
			}
		}
	}
}

// Lines draws each series as joined dots, and names it beside its last one. Both
// axes are logarithmic, so a slope is an exponent of growth.
func Lines(h Heading, x, y Axis, series []Series) string {
	const left, right, top, bottom = 76, 720, headHeight + 22, headHeight + 330
	var xs, ys []float64
	var labelWidth float64
	for _, s := range series {
		labelWidth = max(labelWidth, textWidth(s.Label))
		for _, p := range s.Points {
			xs, ys = append(xs, p.X), append(ys, p.Y.Low, p.Y.High)
		}
	}
	across, up := newScale(xs, left, right), newScale(ys, bottom, top)
	c := newCanvas(h, right+labelWidth+margin, bottom+56)
	if x.Ticks == nil {
		x.Ticks = across.ticks()
	}
	for _, v := range x.Ticks {
		c.line(across.at(v), top, across.at(v), bottom, 1, grid)
		c.text(across.at(v), bottom+14, middle, faint, x.Format(v))
	}
	for _, v := range up.ticks() {
		c.line(left, up.at(v), right, up.at(v), 1, grid)
		c.text(left-8, up.at(v), end, faint, y.Format(v))
	}
	c.text((left+right)/2, bottom+36, middle, ink, x.Title)
	c.text(margin, top-14, start, ink, y.Title)

	var labels []label
	for _, s := range series {
		var lastX, lastY float64
		for i, p := range s.Points {
			px, py := across.at(p.X), up.at(p.Y.Mid)
			if i > 0 && s.Dashed {
				c.dashes(lastX, lastY, px, py, s.Colour)
			} else if i > 0 {
				c.line(lastX, lastY, px, py, 2, s.Colour)
			}
			if p.Y.High > p.Y.Low {
				c.whisker(px, up.at(p.Y.Low), px, up.at(p.Y.High), s.Colour)
			}
			c.dot(px, py, s.Colour, s.Label+": "+x.Format(p.X)+", "+y.Format(p.Y.Mid))
			lastX, lastY = px, py
		}
		labels = append(labels, label{s, lastX + 10, lastY})
	}
	for _, l := range separate(labels) {
		c.text(l.x, l.y, bold, l.Colour, l.Label)
	}
	return c.finish()
}

type label struct {
	Series
	x, y float64
}

// separate moves labels down until none covers another.
func separate(labels []label) []label {
	slices.SortStableFunc(labels, func(a, b label) int { return cmp.Compare(a.y, b.y) })
	for i := range labels {
		l := &labels[i]
		for _, above := range labels[:i] {
			if l.x < above.x+textWidth(above.Label) && above.x < l.x+textWidth(l.Label) {
				l.y = max(l.y, above.y+lineHeight)
			}
		}
	}
	return labels
}
