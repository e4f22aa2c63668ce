// In a browser the program is the page's engine, which has no use for the other commands.
package main

import (
	"example.com/mentalpoker/app"
	"example.com/mentalpoker/game/builtin"
)

func main() { app.Main(builtin.Games()...) }
