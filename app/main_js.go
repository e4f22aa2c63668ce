package app

import "example.com/mentalpoker/app/web/worker"

// Main serves the page that has started the program in a Web Worker. It never returns.
func (p Program) Main() { worker.Main(p.Games) }
