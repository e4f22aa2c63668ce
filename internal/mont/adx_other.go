//go:build !amd64 || purego

package mont

func hasADX() bool { return false }

func adxMul4(_, _, _, _ *four, _ uint64) { panic("mont: no assembly in this build") }
func adxDivide4(_, _, _ *four, _ uint64) { panic("mont: no assembly in this build") }

func adxAddMul(_, _ *uint64, _ uint64, _ int) uint64 { panic("mont: no assembly in this build") }
