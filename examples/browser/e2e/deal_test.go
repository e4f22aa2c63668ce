//go:build !wasm

package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const faceUp = ".card:not(.back, .slot)"

func (p page) deal() {
	p.click("start")
	p.click("skip")
	p.settle("deal")
}

func TestDeal(t *testing.T) {
	s := newSite(t)
	for name, test := range map[string]func(page){
		"honest": honestDeal, "step by step": stepByStep, "cheat": caughtCheat,
		"dropout on a phone": dropoutOnAPhone, "stop": stopAndChangeGroup,
	} {
		t.Run(name, func(t *testing.T) { test(s.open(t)) })
	}
}

func honestDeal(p page) {
	p.screenshot("ready")
	p.deal()
	p.expect("#story", "every proof holds.*All 6 seats")
	p.expectCount("#steps li", 24) // each seat signs, shuffles, seals and unseals
	if cards := p.texts(faceUp); len(slices.Compact(slices.Sorted(slices.Values(cards)))) != 17 {
		p.Errorf("the table shows %q, want 17 different cards", cards)
	}
	p.screenshot("dealt")

	own := p.texts(".seat:nth-child(3) " + faceUp)
	p.choose("viewer", "2")
	if seen := p.texts("#seats " + faceUp); !slices.Equal(seen, own) {
		p.Errorf("seat 2 holds %q, and sees %q", own, seen)
	}
	p.expectCount(".card.back", 10)
}

// stepUntil presses Next until an element matches, and checks that each press shows one step.
func (p page) stepUntil(selector string) {
	for len(p.texts(selector)) == 0 {
		n := len(p.texts("#steps li")) + 1
		p.click("next")
		p.await(fmt.Sprintf("#steps li:nth-child(%d)", n))
		p.expectCount("#steps li", n)
	}
}

// startPaused deals, and pauses in the same task so that no step can slip by.
func (p page) startPaused() {
	get(p, chromedp.Evaluate[bool](`["start", "pause"].every(id => !document.getElementById(id).click())`))
	p.await("#steps li")
}

func stepByStep(p page) {
	p.choose("players", "2")
	p.startPaused()
	p.stepUntil("#deck [title]")
	p.expect("#story", "Seat 0 shuffles and locks 52 cards")
	p.expectCount("#deck [title]", 52)
	p.expectCount(faceUp, 0)
	p.click("pause")
	p.settle("deal")
	p.expectCount(faceUp, 9)
}

func caughtCheat(p page) {
	p.choose("players", "4")
	p.choose("fault", "duplicate-card")
	p.choose("cheat", "2")
	p.startPaused()
	p.stepUntil(".seat.out")
	p.expect("#story", "Seat 2 is caught cheating.*invalid proof")
	p.expect("#deck-caption", "Seat 2’s refused shuffle")
	p.await("#deck .twin")
	p.screenshot("caught")
	p.click("skip")
	p.settle("deal")
	p.expect("#story", "Dealt without seat 2.*3 other seats refused its shuffle")
	p.expectCount(faceUp, 11)
	p.expectCount(".seat.out "+faceUp, 0)
}

func dropoutOnAPhone(p page) {
	p.do(chromedp.EmulateViewport(360, 740))
	dark := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}
	if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, dark); err != nil {
		p.Fatal(err)
	}
	p.choose("fault", "vanish")
	p.choose("cheat", "0")
	p.deal()
	p.expect("#story", "Dealt without seat 0.*5 other seats timed it out")
	p.choose("viewer", "4")
	p.expectCount(faceUp, 7)
	p.expectNoOverflow()
	p.screenshot("phone")
}

func (p page) expectNoOverflow() {
	p.Helper()
	if extra := get(p, chromedp.Evaluate[int](`document.documentElement.scrollWidth - document.documentElement.clientWidth`)); extra > 0 {
		p.Errorf("the page is %d pixels too wide", extra)
	}
}

// The page can only answer in the middle of so slow a deal if the engine is in a worker.
func stopAndChangeGroup(p page) {
	p.choose("group", "modp4096")
	p.startPaused()
	p.click("stop")
	p.expect("#story", "Ready")
	p.choose("group", "circl-p256")
	p.choose("players", "2")
	p.deal()
	p.expect("#story", "every proof holds.*All 2 seats")
	p.expectCount("#steps li", 8)
}
