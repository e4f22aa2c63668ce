//go:build !amd64 || purego

package mont

func hasADX() bool { return false }

func adxMul4(_, _, _, _ *four, _ uint64) { panic("mont: no assembly in this build") }
func adxDivide4(_, _, _ *four, _ uint64) { panic("mont: no assembly in this build") }
