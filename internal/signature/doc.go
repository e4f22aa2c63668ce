// Package signature makes and verifies Ed25519 signatures, which at crypto/ed25519's
// speed are a quarter of a deal's work.
//
// It accepts exactly what crypto/ed25519 accepts, on every CPU: seats that
// disagreed about one signature would part ways.
package signature
