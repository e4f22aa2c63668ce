package main

import . "github.com/mmcloughlin/avo/operand"

// The kernels of sliding windows, which only paths of one lane have.

func (m *wasm) addListed(t target) {
	const itemDistance = 2 * 508 // listCount items, of two bytes: a term and an index
	m.kernel("AddListed", "p, e, tables, first *, n int", func() {
		f, item := t.newField(), m.slot()
		m.put(item, m.parameter("first"))
		m.walk([]string{"p", "e", "tables"}, func(at []Mem) {
			p, e, q := at[0], at[1], at[2] // the last is set anew for each addend
			m.repeat("n", func() {
				term := m.compute("%s; I32WrapI64; I64Load8U $0", item)
				index := m.compute("%s; I32WrapI64; I64Load8U $1", item)
				table := m.compute("%s; I32WrapI64; I64Load $0", m.apply(plus, m.parameter("tables"), m.apply(times, term, Imm(8))))
				m.emit("%s; Set "+q.Base.Asm(), m.apply(plus, table, m.apply(times, index, Imm(uint64(t.pointSize())))))
				m.put(item, m.apply(plus, item, Imm(itemDistance)))
				extend(f, t.point(e), t.point(p))
				addPoints(f, t.point(p), t.point(e), addendAt(t.point(q)))
			})
		})
	})
}

func (m *wasm) countUp(t target) {
	m.kernel("CountUp", "q, e, step *, n int", func() {
		f := t.newField()
		var p point
		for i := range p {
			p[i] = wordField{m}.slots()
		}
		m.walk([]string{"e", "step"}, func(at []Mem) {
			e, step := t.point(at[0]), t.point(at[1])
			t.forEach(t.pointSize(), []string{"q"}, func(q []Mem) {
				addPoints(f, p, e, addendAt(step))
				extend(f, e, p)
				prepare(f, t.point(q[0]), e)
			})
		})
	})
}
