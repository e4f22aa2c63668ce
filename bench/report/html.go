package report

import (
	_ "embed" // for the page
	"fmt"
	"html/template"
	"io"

	"example.com/mentalpoker/bench"
)

//go:embed page.html
var pageSource string

type page struct {
	Machine, Partial string
	Advice, Missing  []string
	Overview, Growth []template.HTML
	Sections         []section
	Phases           section
}

// HTML writes one page of plots and tables, which loads nothing and runs no script.
// It plots growth with latency, players and deck size if the report varies them.
func HTML(w io.Writer, r bench.Report) error {
	// Parsed here, so that a program that writes no page does not start more slowly.
	layout, err := template.New("page").Parse(pageSource)
	if err != nil {
		return err
	}
	rivals := sideBySide(r)
	content := page{Machine: describeMachine(r.Machine), Advice: advice(r), Phases: phases(r)}
	content.Sections = append([]section{summary(rivals)}, waiting(r)...)
	if r.Partial {
		content.Partial = partialNote
	}
	if p := newPlotter(rivals); len(p.results) > 0 {
		content.Overview = markup(p.sideBySide(), p.moves(), p.timeAgainstBytes())
		content.Growth = markup(p.againstLatency()...)
		for _, d := range dimensions() {
			plots := p.growth(d)
			if content.Growth = append(content.Growth, markup(plots...)...); len(plots) == 0 {
				content.Missing = append(content.Missing, fmt.Sprintf("This run did not vary the %s.", d.name))
			}
		}
	}
	return layout.Execute(w, content)
}

// markup trusts package chart, which escapes all the text that it draws.
func markup(plots ...string) (trusted []template.HTML) {
	for _, svg := range plots {
		trusted = append(trusted, template.HTML(svg))
	}
	return trusted
}
