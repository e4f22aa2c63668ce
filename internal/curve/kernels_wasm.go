//go:build !purego

package curve

// generated returns the path in WebAssembly's own instructions. Go compiles a
// 128-bit product to dozens of those, so the portable path is slow there.
func generated() []Curve {
	k := portableKernels()
	k.path, k.form = "wasm", radix51{}
	k.isOdd, k.isZero = oddLanes[single](k.form), zeroLanes[single](k.form)
	k.mul, k.add, k.sub, k.square = wasmMul, wasmAdd, wasmSub, wasmSquare
	k.double, k.extend, k.prepare, k.addPoints = wasmDouble, wasmExtend, wasmPrepare, wasmAddPoints
	k.addListed, k.countUp = wasmAddListed, wasmCountUp
	k.withLookUps(wasmPick, wasmScan)
	return []Curve{newPath(k)}
}

func wasmMul(z, x, y *fe[single], n int)
func wasmAdd(z, x, y *fe[single], n int)
func wasmSub(z, x, y *fe[single], n int)
func wasmSquare(z *fe[single], n, times int)
func wasmDouble(p *points[single], scratch *extended[single], n, times int)
func wasmExtend(e *extended[single], p *points[single], n int)
func wasmPrepare(q *addends[single], e *extended[single], n int)
func wasmAddPoints(p *points[single], e *extended[single], q *addends[single], n int)
func wasmAddListed(p *points[single], e *extended[single], tables *tableList[single], first *addition, n int)
func wasmCountUp(q *addends[single], e *extended[single], step *addends[single], n int)
func wasmPick(q *addends[single], n int, row *addends[single], digits *single)
func wasmScan(q *addends[single], n int, t *table[single], digit uint64)
