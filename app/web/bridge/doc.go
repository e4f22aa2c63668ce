// Package bridge joins a Go program that runs in a Web Worker to its page. It is the
// other end of the folder glue that every page of package web has, and is empty
// unless it is built for js/wasm.
package bridge
