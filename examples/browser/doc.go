// Command browser serves a page on which the engine, step by step,
// deals a hand, catches a cheat and audits a log. See docs/browser.md.
package main
