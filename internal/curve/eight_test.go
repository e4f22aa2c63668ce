package curve

import (
	"bytes"
	"math/big"
	"math/rand/v2"
	"testing"
	"unsafe"

	"filippo.io/edwards25519"

	"example.com/mentalpoker/group"
)

// Few machines have IFMA, so these tests run the algorithms on eight lanes anyway,
// above kernels that call the portable ones for each lane.

type octet = [8]uint64

// in returns lane i of a batch, as a batch of one. Both are arrays of words.
func in[One, Eight any](batch *Eight, i int) *One {
	one := new(One)
	to := array((*uint64)(unsafe.Pointer(one)), int(unsafe.Sizeof(*one)/8))
	for j, word := range array((*octet)(unsafe.Pointer(batch)), len(to)) {
		to[j] = word[i]
	}
	return one
}

// eachLane lets work change every lane of n batches.
func eachLane[One, Eight any](first *Eight, n int, work func(one *One, batch, lane int)) {
	for batch := range n {
		eight := &array(first, n)[batch]
		for lane := range 8 {
			one := in[One](eight, lane)
			work(one, batch, lane)
			to := array((*octet)(unsafe.Pointer(eight)), int(unsafe.Sizeof(*one)/8))
			for j, word := range array((*uint64)(unsafe.Pointer(one)), len(to)) {
				to[j][lane] = word
			}
		}
	}
}

func widenUnary[Z1, X1, Z, X any](wide *func(*Z, *X, int), kernel func(*Z1, *X1, int)) {
	*wide = func(z *Z, x *X, n int) {
		eachLane(z, n, func(z *Z1, b, lane int) { kernel(z, in[X1](&array(x, n)[b], lane), 1) })
	}
}

func widenBinary[Z1, X1, Y1, Z, X, Y any](wide *func(*Z, *X, *Y, int), kernel func(*Z1, *X1, *Y1, int)) {
	*wide = func(z *Z, x *X, y *Y, n int) {
		eachLane(z, n, func(z *Z1, b, lane int) { kernel(z, in[X1](&array(x, n)[b], lane), in[Y1](&array(y, n)[b], lane), 1) })
	}
}

func eightLanes() *path[octet] {
	one := portableKernels()
	k := &kernels[octet]{
		path: "eight lanes in Go", form: one.form,
		isOdd: oddLanes[octet](one.form), isZero: zeroLanes[octet](one.form), choose: chooseLanes[octet],
	}
	widenBinary(&k.mul, one.mul)
	widenBinary(&k.add, one.add)
	widenBinary(&k.sub, one.sub)
	widenUnary(&k.extend, one.extend)
	widenUnary(&k.prepare, one.prepare)
	widenBinary(&k.addPoints, one.addPoints)
	k.square = func(z *fe[octet], n, times int) {
		eachLane(z, n, func(z *element, _, _ int) { one.square(z, 1, times) })
	}
	k.double = func(p *points[octet], _ *extended[octet], n, times int) {
		eachLane(p, n, func(p *points[single], _, _ int) { one.double(p, nil, 1, times) })
	}
	k.gather = func(p *points[octet], singles *[maxLanes]*Point) {
		eachLane(p, 1, func(p *points[single], _, lane int) { one.gather(p, &[maxLanes]*Point{singles[lane]}) })
	}
	k.scatter = func(p *points[octet], singles *[maxLanes]*Point) {
		eachLane(p, 1, func(p *points[single], _, lane int) { one.scatter(p, &[maxLanes]*Point{singles[lane]}) })
	}
	onQuad := func(q *quad, work func(p *points[single])) {
		var p Point
		q.get(&p)
		work((*points[single])(unsafe.Pointer(&p)))
		q.set(&p)
	}
	k.doubleQuad = func(q *quad, times int) { onQuad(q, func(p *points[single]) { one.double(p, nil, 1, times) }) }
	k.addQuad = func(q, addend *quad) {
		var e extended[single]
		var a addends[single]
		for i, limb := range addend {
			a.z2[i][0], a.plus[i][0], a.t2d[i][0], a.minus[i][0] = limb[0], limb[1], limb[2], limb[3]
		}
		onQuad(q, func(p *points[single]) {
			one.extend(&e, p, 1)
			one.addPoints(p, &e, &a, 1)
		})
	}
	k.transpose = func(rows, table *addends[octet]) {
		eachLane(rows, tableSize, func(q *addends[single], base, j int) {
			*q = *in[addends[single]](&array(table, j*pointBatches+1)[j*pointBatches], base)
		})
	}
	lookUpIn := func(q *addends[single], digit uint64, entry func(j int) *addends[single]) {
		var row [tableSize]addends[single]
		for j := range row {
			row[j] = *entry(j)
		}
		lookUp(q, row[:], 1, digit)
	}
	k.withLookUps(func(q *addends[octet], n int, row *addends[octet], digits *octet) {
		eachLane(q, n, func(q *addends[single], b, lane int) {
			lookUpIn(q, digits[lane]>>(8*b)&0xff, func(j int) *addends[single] { return in[addends[single]](row, j) })
		})
	}, func(q *addends[octet], n int, t *table[octet], digit uint64) {
		eachLane(q, n, func(q *addends[single], b, lane int) {
			lookUpIn(q, digit, func(j int) *addends[single] { return in[addends[single]](&t[j][b], lane) })
		})
	})
	k.addSum = func(p *points[octet], e *extended[octet], q *addends[octet], n int, t *sums[octet], c *choices) {
		eachLane(q, n, func(q *addends[single], b, lane int) {
			choice := c.at(lane*n + b)
			entry := func(int) *addends[single] { return in[addends[single]](&t[choice/8%4], int(choice%8)) }
			lookUpIn(q, tableSize+1-choice>>7*2, entry)
		})
		k.extend(e, p, n)
		k.addPoints(p, e, q, n)
	}
	return newPath(k)
}

// everything returns the encoded results of each operation, on n seeded points.
func everything(t *testing.T, c Curve, n int) map[string][]byte {
	q, _ := new(big.Int).SetString("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed", 16)
	f, random, out := group.NewField(q), rand.NewChaCha8([32]byte{byte(n)}), map[string][]byte{}
	note := func(what string, points ...Point) {
		out[what] = make([]byte, 32*len(points))
		c.Encode(out[what], points)
	}
	uniform, p := make([]byte, 64*n), make([]Point, n)
	_, _ = random.Read(uniform)
	c.Derive(p, uniform)
	if note("Derive", p...); !c.Decode(p, out["Derive"]) {
		t.Errorf("%s refused its own encodings", c.Path())
	}
	full := f.Draw(random, n)
	if short := f.DrawShort(random, n); bucketsPay[octet](n, short.Bits()) {
		note("short VarTimeMultiExp", c.VarTimeMultiExp(p, short))
		return out
	}
	note("VarTimeMultiExp", c.VarTimeMultiExp(p, full))
	note("short MultiExp", c.MultiExp(p, f.DrawShort(random, n)))
	note("fixed MultiExp", c.Precompute(p).MultiExp(full))
	note("Add", c.Add(c.ExpGenerator(full.At(0)), p[0]))
	c.Exp(p, p, full.At(0))
	note("Exp", p...)

	s, _ := new(edwards25519.Scalar).SetUniformBytes(uniform[:64])
	out["VarTimeDoubleExp"] = make([]byte, 32)
	comb := c.NewComb(fromEdwards(c, new(edwards25519.Point).ScalarBaseMult(s)))
	c.EncodeEdwards(out["VarTimeDoubleExp"], []Point{c.VarTimeDoubleExp(*s, *s, comb)})
	return out
}

func TestEightLanesAgreeWithOne(t *testing.T) {
	lengths := []int{1, 21, 9, 33, 200, 803} // the last needs buckets
	if testing.Short() {
		lengths = lengths[:2]
	}
	eight, one := eightLanes(), newPath(portableKernels())
	for _, n := range lengths {
		want := everything(t, one, n)
		for what, got := range everything(t, eight, n) {
			if !bytes.Equal(got, want[what]) {
				t.Errorf("%s of %d: got %.32x, want %.32x", what, n, got, want[what])
			}
		}
	}
}
