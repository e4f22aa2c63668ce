package group

import "example.com/mentalpoker/internal/parallel"

const maxTableBases = 512

func (v *vector[E]) Precompute() FixedBase {
	if p, ok := v.group.simple.(Precomputer[E]); ok && v.Len() > 0 && v.Len() <= maxTableBases {
		return fixedBase[E]{v, p.Precompute(v.elements)}
	}
	return fixedBase[E]{bases: v}
}

// fixedBase is the adapter's [FixedBase].
type fixedBase[E any] struct {
	bases *vector[E]
	table Table[E] // nil if the back end keeps none
}

// useTable reports whether the table beats sharing the terms among cores.
func (f fixedBase[E]) useTable(k Scalars, otherTerms int) bool {
	f.bases.group.field.mustOwn(k.field)
	return f.table != nil && k.Len() > 0 && k.Len() <= f.bases.Len() &&
		parallel.Parts(k.Len()+otherTerms, f.bases.group.termsGrain) == 1
}

func (f fixedBase[E]) MultiExp(k Scalars) Elements {
	if f.useTable(k, 0) {
		return f.bases.group.vector(f.table.MultiExp(k))
	}
	return f.bases.Slice(0, k.Len()).MultiExp(k)
}

func (f fixedBase[E]) VarTimeMultiExp(k Scalars, others []Elements, l Scalars) Elements {
	g := f.bases.group
	g.field.mustOwn(l.field)
	useTable := f.useTable(k, l.Len())

	spare := g.spares.Get().(*[]E)
	defer g.spares.Put(spare)
	bases := (*spare)[:0]
	if !useTable {
		bases, l = append(bases, f.bases.elements[:k.Len():f.bases.Len()]...), k.Concat(l)
	}
	for _, v := range others {
		bases = append(bases, g.own(v).elements...)
	}
	*spare = bases
	mustMatch(len(bases), l.Len())

	if useTable {
		return g.vector(f.table.VarTimeMultiExp(k, bases, l))
	}
	return g.multiExp(g.varTime.VarTimeMultiExp, bases, l)
}
