// Package oracle checks package poker's ranking against github.com/cardrank/cardrank.
// It is a module of its own, to keep that out of users' builds. Run
//
//	go test -tags portable
//
// The tag leaves out cardrank's large embedded table.
package oracle
