package main

import . "github.com/mmcloughlin/avo/operand"

// A reader prepares to look up entry size−1 of a table in every lane. It returns a
// function that gives one limb of that entry, or 0 for a size of 0.
type reader func(size Op) (limb func(coordinate, i int) Op)

// isZero returns 1 if x is 0, and 0 if x is any other small number.
func (f wordField) isZero(x Op) Op { return f.apply(shiftRight, f.with(minus, x, 1), Imm(63)) }

// mask turns 1 into all ones, and leaves 0.
func (f wordField) mask(bit Op) Op { return f.apply(minus, f.constant(0), bit) }

func (f wordField) equals(x Op, value int) Op { return f.mask(f.isZero(f.with(xor, x, uint64(value)))) }

// choose writes to q the addend that each lane's digit names.
func (f wordField) choose(q point, biased Op, read reader) {
	digit := f.with(minus, biased, 8)
	negative := f.mask(f.apply(shiftRight, digit, Imm(63)))
	size := f.apply(minus, f.apply(xor, digit, negative), negative)
	limb, zero := read(size), f.isZero(size)
	f.putSigned(q, negative, func(coordinate, i int) Op {
		switch { // the identity is (1, 1, 2, 0)
		case i == 0 && coordinate < 2:
			return f.apply(or, limb(coordinate, i), zero)
		case i == 0 && coordinate == 2:
			return f.apply(or, limb(coordinate, i), f.apply(plus, zero, zero))
		}
		return limb(coordinate, i)
	})
}

// putSigned writes an addend to q, negated in the lanes of a mask. That swaps its first
// two coordinates, and negates its last.
func (f wordField) putSigned(q point, negative Op, limb func(coordinate, i int) Op) {
	outPlus, outMinus, z2, t2d := q.coordinates()
	for i := range 5 {
		first, second := limb(0, i), limb(1, i)
		swap := f.apply(and, f.apply(xor, first, second), negative)
		f.put(outPlus[i], f.apply(xor, first, swap))
		f.put(outMinus[i], f.apply(xor, second, swap))
		f.put(z2[i], limb(2, i))

		// The limbs of 2p − t are not carried, but they are below 2^52.
		t := limb(3, i)
		negated := f.apply(minus, f.constant(timesP(2)[i]), t)
		f.put(t2d[i], f.apply(xor, t, f.apply(and, f.apply(xor, t, negated), negative)))
	}
}

// scanner reads all eight entries of a table, and masks out all but the wanted one.
func (f wordField) scanner(l layout, table Mem, entrySize int) reader {
	return func(size Op) func(coordinate, i int) Op {
		var wanted [8]Op
		for j := range wanted {
			wanted[j] = f.equals(size, j+1)
		}
		return func(coordinate, i int) Op {
			masked := func(j int) Op { return f.apply(and, wanted[j], l.point(table.Offset(j * entrySize))[coordinate][i]) }
			kept := masked(0)
			for j := 1; j < len(wanted); j++ {
				kept = f.apply(or, kept, masked(j))
			}
			return kept
		}
	}
}

// lookUpKernels emits Scan, and Pick with the given way of reading a row.
func (t target) lookUpKernels(f wordField, rowReader func(f wordField, row Mem) reader) {
	t.kernel("Scan", "q *, n int, t *, digit uint64", func() {
		t.forEach(t.pointSize(), []string{"q", "t"}, func(at []Mem) {
			f.choose(t.point(at[0]), f.parameter("digit"), f.scanner(t.layout, at[1], t.entrySize()))
		})
	})

	t.kernel("Pick", "q *, n int, row, digits *", func() {
		t.walk([]string{"row", "digits"}, func(fixed []Mem) {
			row, digits := fixed[0], fixed[1]
			t.forEach(t.pointSize(), []string{"q"}, func(at []Mem) {
				digit := f.with(and, digits, 0xff)
				f.put(digits, f.apply(shiftRight, digits, Imm(8)))
				f.choose(t.point(at[0]), digit, rowReader(f, row))
			})
		})
	})
}
