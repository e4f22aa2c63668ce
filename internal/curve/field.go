package curve

// A constant names one of those of RFC 9496, section 4.1.
type constant int

const (
	feZero constant = iota
	feOne
	feD
	sqrtM1
	sqrtADMinusOne
	invSqrtAMinusD
	oneMinusDSq
	dMinusOneSq
	constantCount
)

var constantWords = [constantCount]words{
	feZero:         decimalWords("0"),
	feOne:          decimalWords("1"),
	feD:            decimalWords("37095705934669439343138083508754565189542113879843219016388785533085940283555"),
	sqrtM1:         decimalWords("19681161376707505956807079304988542015446066515923890162744021073123829784752"),
	sqrtADMinusOne: decimalWords("25063068953384623474111414158702152701244531502492656460079210482610430750235"),
	invSqrtAMinusD: decimalWords("54469307008909316920995813868745141605393597292927456921205312896311721017578"),
	oneMinusDSq:    decimalWords("1159843021668779879193775521855586647937357759715417654439879720876111806838"),
	dMinusOneSq:    decimalWords("40440834346308536858101042469323190826248399146238708352240133220865137265952"),
}

// A wide has room for the longest column.
type wide[L lanes] [fieldBatches]fe[L]

// begin makes room for the columns of one formula on n values. It ends the life of earlier columns.
func (w *workspace[L]) begin(n int) { w.columnBatches, w.valuesUsed = batches[L](n), 0 }

func (w *workspace[L]) wipeColumns() {
	for i := range w.valuesUsed {
		clear(w.values[i][:w.columnBatches])
	}
}

// A column is a field element for each of several inputs, so that a formula
// written once runs on all of them. Operations return new columns. Lanes past the
// last input hold leftovers, which are within the limb bounds and never used.
type column[L lanes] struct {
	w   *workspace[L]
	all *wide[L]
}

func (w *workspace[L]) column() column[L] {
	w.valuesUsed++
	return column[L]{w, &w.values[w.valuesUsed-1]}
}

func (w *workspace[L]) constant(name constant) column[L] { return column[L]{w, &w.constants[name]} }

// parse reads one value from every 32 bytes of b.
func (w *workspace[L]) parse(b []byte) column[L] {
	z := w.column()
	for i := range len(b) / 32 {
		l := w.form.limbs(parseWords(b[32*i:]))
		z.set(i, &l)
	}
	return z
}

func (x column[L]) first() *fe[L] { return &x.all[0] }

func (x column[L]) get(i int, l *limbs) { x.all[i/len(x.all[0][0])].getLane(i%len(x.all[0][0]), l) }
func (x column[L]) set(i int, l *limbs) { x.all[i/len(x.all[0][0])].setLane(i%len(x.all[0][0]), l) }

// put writes the canonical encodings of as many values as b has room for.
func (x column[L]) put(b []byte) {
	var l limbs
	for i := range len(b) / 32 {
		x.get(i, &l)
		putWords(b[32*i:], x.w.form.least(l))
	}
}

func (x column[L]) apply(kernel func(z, x, y *fe[L], n int), y column[L]) column[L] {
	z := x.w.column()
	kernel(z.first(), x.first(), y.first(), x.w.columnBatches)
	return z
}

func (x column[L]) add(y column[L]) column[L] { return x.apply(x.w.add, y) }
func (x column[L]) sub(y column[L]) column[L] { return x.apply(x.w.sub, y) }
func (x column[L]) mul(y column[L]) column[L] { return x.apply(x.w.mul, y) }
func (x column[L]) neg() column[L]            { return x.w.constant(feZero).sub(x) }
func (x column[L]) square() column[L]         { return x.squares(1) }

// squares returns x^(2^times).
func (x column[L]) squares(times int) column[L] {
	z := x.w.column()
	copy(z.all[:x.w.columnBatches], x.all[:])
	x.w.square(z.first(), x.w.columnBatches, times)
	return z
}

// choose returns x in the given lanes, and y in the others.
func choose[L lanes](where laneSet, x, y column[L]) column[L] {
	z := x.w.column()
	x.w.choose(z.first(), x.first(), y.first(), x.w.columnBatches, where)
	return z
}

func (x column[L]) test(kernel func(set *laneSet, x *fe[L], n int)) laneSet {
	x.w.set = 0
	kernel(&x.w.set, x.first(), x.w.columnBatches)
	return x.w.set
}

// isNegative returns the lanes whose least residue is odd.
func (x column[L]) isNegative() laneSet { return x.test(x.w.isOdd) }
func (x column[L]) isZero() laneSet     { return x.test(x.w.isZero) }

func (x column[L]) abs() column[L] { return choose(x.isNegative(), x.neg(), x) }

// invert returns x^(p−2), which is 1/x unless x is 0.
func (x column[L]) invert() column[L] { return x.pow22523().squares(3).mul(x.square().mul(x)) }

// pow22523 returns x^((p−5)/8), that is x^(2^252 − 3). Each onesN is x^(2^N − 1).
func (x column[L]) pow22523() column[L] {
	join := func(high column[L], shift int, low column[L]) column[L] {
		z := high.squares(shift)
		z.w.mul(z.first(), z.first(), low.first(), z.w.columnBatches)
		return z
	}
	x2 := x.square()
	x9 := join(x2, 2, x)
	ones5 := join(x9.mul(x2), 1, x9)
	ones10 := join(ones5, 5, ones5)
	ones20 := join(ones10, 10, ones10)
	ones50 := join(join(ones20, 20, ones20), 10, ones10)
	ones100 := join(ones50, 50, ones50)
	ones250 := join(join(ones100, 100, ones100), 50, ones50)
	return join(ones250, 2, x)
}

// sqrtRatioM1 is SQRT_RATIO_M1 of RFC 9496, section 4.2.
func sqrtRatioM1[L lanes](u, v column[L]) (wasSquare laneSet, r column[L]) {
	i, v2 := u.w.constant(sqrtM1), v.square()
	uv3 := u.mul(v).mul(v2)
	r = uv3.mul(uv3.mul(v2.square()).pow22523())
	check := v.mul(r.square())
	correctSign := check.sub(u).isZero()
	flippedSign := check.add(u).isZero()
	flippedSignI := check.add(u.mul(i)).isZero()
	return correctSign | flippedSign, choose(flippedSign|flippedSignI, r.mul(i), r).abs()
}
