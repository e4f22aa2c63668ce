package main

import (
	"fmt"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// x86 is the [machine] of both amd64 targets.
type x86 struct {
	prefix string // of the kernels' names
	labels int
}

func (m *x86) kernel(name, parameters string, body func()) {
	TEXT(m.prefix+name, 0, "func("+strings.ReplaceAll(parameters, "*", "*byte")+")")
	m.labels = 0
	body()
	VZEROUPPER()
	RET()
}

func integer(name string) Register { return Load(Param(name), GP64()) }
func pointer(name string) Mem      { return Mem{Base: integer(name)} }

func (m *x86) repeat(count string, body func()) { m.loop(integer(count), body) }

// loop runs body until the register has been counted down to zero.
func (m *x86) loop(left Register, body func()) {
	m.labels++
	label := fmt.Sprint("loop", m.labels)
	Label(label)
	body()
	DECQ(left)
	JNZ(LabelRef(label))
}

// times runs body a fixed number of times.
func (m *x86) times(count int, body func()) {
	left := GP64()
	MOVQ(U32(count), left)
	m.loop(left, body)
}

func (*x86) walk(names []string, body func(at []Mem)) {
	at := make([]Mem, len(names))
	for i, name := range names {
		at[i] = pointer(name)
	}
	body(at)
}

func (*x86) advance(pointer Mem, bytes int) { ADDQ(U32(bytes), pointer.Base) }

// data returns the address of constant words.
func data(name string, values ...uint64) Mem {
	m := GLOBL(name, RODATA|NOPTR)
	for i, v := range values {
		DATA(8*i, U64(v))
	}
	return m
}

// A transposer copies a square matrix of words, which has a row for each lane.
type transposer func(from, to func(row int) Mem)

// moveKernels emits the kernels that move points between lanes.
func (m *x86) moveKernels(l layout, transpose transposer) {
	lanes := int(l)
	m.kernel("Transpose", "rows, table *", func() {
		rows, table, batchesInRow := pointer("rows"), pointer("table"), 8/lanes
		m.times(l.pointSize()/l.limbSize(), func() {
			for batch := range batchesInRow {
				transpose(
					func(j int) Mem { return table.Offset((batch*lanes + j) * l.entrySize()) },
					func(i int) Mem { return rows.Offset((i*batchesInRow + batch) * l.pointSize()) })
			}
			m.advance(rows, l.limbSize())
			m.advance(table, l.limbSize())
		})
	})

	// A single point's twenty words are covered by blocks, of which the last two may overlap.
	move := func(gather bool) {
		batch, pointers, single := pointer("p"), pointer("singles"), make([]Mem, lanes)
		for lane := range single {
			single[lane] = Mem{Base: GP64()}
			MOVQ(pointers.Offset(8*lane), single[lane].Base)
		}
		for start := 0; start < 20; start += lanes {
			word := min(start, 20-lanes)
			from := func(lane int) Mem { return single[lane].Offset(8 * word) }
			to := func(i int) Mem { return batch.Offset((word + i) * l.limbSize()) }
			if !gather {
				from, to = to, from
			}
			transpose(from, to)
		}
	}
	m.kernel("Gather", "p, singles *", func() { move(true) })
	m.kernel("Scatter", "p, singles *", func() { move(false) })
}
