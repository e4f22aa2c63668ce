//go:build !purego

package curve

import "golang.org/x/sys/cpu"

type (
	four  = [4]uint64
	eight = [8]uint64
)

// generated returns the paths in assembly that this CPU can run, the fastest first.
func generated() (paths []Curve) {
	x := &cpu.X86
	if x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL && x.HasAVX512IFMA {
		paths = append(paths, newPath(ifmaKernels()))
	}
	if x.HasAVX2 && x.HasFMA {
		paths = append(paths, newPath(avx2Kernels()))
	}
	return paths
}

func ifmaKernels() *kernels[eight] {
	return &kernels[eight]{
		path: "avx512-ifma", form: radix51{},
		mul: ifmaMul, add: ifmaAdd, sub: ifmaSub,
		square: func(z *fe[eight], n, times int) {
			if n == 1 {
				ifmaSquareOne(z, times)
			} else {
				ifmaSquare(z, n, times)
			}
		},
		double: ifmaDouble, extend: ifmaExtend, prepare: ifmaPrepare, addPoints: ifmaAddPoints,
		addRow: ifmaAddRow, addSum: ifmaAddSum, window: ifmaWindow,
		isOdd: ifmaIsOdd, isZero: ifmaIsZero, choose: ifmaChoose,
		transpose: ifmaTranspose, gather: ifmaGather, scatter: ifmaScatter,
		doubleQuad: ifmaDoubleQuad, addQuad: ifmaAddQuad,
	}
}

func avx2Kernels() *kernels[four] {
	k := &kernels[four]{
		path: "avx2", form: radix51{},
		mul: avx2Mul, add: avx2Add, sub: avx2Sub, square: avx2Square,
		double: avx2Double, extend: avx2Extend, prepare: avx2Prepare, addPoints: avx2AddPoints,
		isOdd: oddLanes[four](radix51{}), isZero: zeroLanes[four](radix51{}), choose: chooseLanes[four],
		transpose: avx2Transpose, gather: avx2Gather, scatter: avx2Scatter,
		doubleQuad: avx2DoubleQuad, addQuad: avx2AddQuad,
	}
	k.withLookUps(avx2Pick, avx2Scan)
	k.addSum = func(p *points[four], e *extended[four], q *addends[four], n int, t *sums[four], c *choices) {
		avx2PickSum(q, n, t, c)
		avx2Extend(e, p, n)
		avx2AddPoints(p, e, q, n)
	}
	return k
}

func ifmaMul(z, x, y *fe[eight], n int)
func ifmaAdd(z, x, y *fe[eight], n int)
func ifmaSub(z, x, y *fe[eight], n int)
func ifmaSquare(z *fe[eight], n, times int)
func ifmaSquareOne(z *fe[eight], times int)
func ifmaDouble(p *points[eight], scratch *extended[eight], n, times int)
func ifmaExtend(e *extended[eight], p *points[eight], n int)
func ifmaPrepare(q *addends[eight], e *extended[eight], n int)
func ifmaAddPoints(p *points[eight], e *extended[eight], q *addends[eight], n int)
func ifmaAddRow(p *points[eight], e *extended[eight], q *addends[eight], n int, row *addends[eight], digits *eight)
func ifmaAddSum(p *points[eight], e *extended[eight], q *addends[eight], n int, t *sums[eight], c *choices)
func ifmaWindow(p *points[eight], e *extended[eight], q *addends[eight], n int, t *table[eight], digit uint64)
func ifmaIsOdd(set *laneSet, x *fe[eight], n int)
func ifmaIsZero(set *laneSet, x *fe[eight], n int)
func ifmaChoose(z, x, y *fe[eight], n int, choice laneSet)
func ifmaTranspose(rows, table *addends[eight])
func ifmaGather(p *points[eight], singles *[maxLanes]*Point)
func ifmaScatter(p *points[eight], singles *[maxLanes]*Point)
func ifmaDoubleQuad(p *quad, times int)
func ifmaAddQuad(p, q *quad)

func avx2Mul(z, x, y *fe[four], n int)
func avx2Add(z, x, y *fe[four], n int)
func avx2Sub(z, x, y *fe[four], n int)
func avx2Square(z *fe[four], n, times int)
func avx2Double(p *points[four], scratch *extended[four], n, times int)
func avx2Extend(e *extended[four], p *points[four], n int)
func avx2Prepare(q *addends[four], e *extended[four], n int)
func avx2AddPoints(p *points[four], e *extended[four], q *addends[four], n int)
func avx2Pick(q *addends[four], n int, row *addends[four], digits *four)
func avx2PickSum(q *addends[four], n int, t *sums[four], c *choices)
func avx2Scan(q *addends[four], n int, t *table[four], digit uint64)
func avx2Transpose(rows, table *addends[four])
func avx2Gather(p *points[four], singles *[maxLanes]*Point)
func avx2Scatter(p *points[four], singles *[maxLanes]*Point)
func avx2DoubleQuad(p *quad, times int)
func avx2AddQuad(p, q *quad)
