module example.com/mentalpoker/game/poker/oracle

go 1.26.0

require (
	example.com/mentalpoker v0.0.0
	github.com/cardrank/cardrank v0.16.5
)

require (
	filippo.io/edwards25519 v1.2.0 // indirect
	github.com/bwesterb/go-ristretto v1.2.4 // indirect
	github.com/cloudflare/circl v1.6.5 // indirect
	github.com/mtibben/confusables v0.0.0-20210201002637-9d1b0723b659 // indirect
	golang.org/x/crypto v0.60.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.45.0 // indirect
)

replace example.com/mentalpoker => ../../..
