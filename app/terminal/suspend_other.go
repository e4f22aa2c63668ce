//go:build !unix

package terminal

// canSuspend reports false, since only Unix has job control.
func canSuspend() bool { return false }
