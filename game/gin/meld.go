package gin

import "slices"

// A Layout is a hand as it is put on the table.
type Layout struct {
	// Melds are sets of three or four of a rank, and runs of three or more in a suit.
	Melds []Set `json:"melds"`
	// Layoffs are a defender's cards that extend the knocker's melds.
	Layoffs  Set `json:"layoffs"`
	Deadwood Set `json:"deadwood"`
}

// Arrange returns the layout with the least deadwood. Among equals it takes the
// one on which the fewest other cards could be laid off, as a knocker would.
//
// It tries every layout, so it is meant for a hand, not for a deck.
func Arrange(hand Set) Layout { return arrange(hand, nil) }

// Defend returns the layout with the least deadwood for a hand that may also lay
// off on the knocker's melds. It breaks up its own melds if that pays.
func Defend(hand Set, knocker []Set) Layout {
	var layoffs []Set
	for _, meld := range knocker {
		layoffs = appendExtensions(layoffs, meld, hand)
	}
	return arrange(hand, layoffs)
}

func arrange(hand Set, layoffs []Set) (best Layout) {
	melds := meldsIn(hand)
	var least []int
	// Three cards may be both a meld and a layoff, and then count as a meld.
	pack(append(slices.Clip(melds), layoffs...), hand, nil, func(chosen []Set, deadwood Set) {
		layout := Layout{Melds: []Set{}, Deadwood: deadwood}
		var open Set
		for _, group := range chosen {
			if slices.Contains(melds, group) {
				layout.Melds = append(layout.Melds, group)
				open |= neighbours(group)
			} else {
				layout.Layoffs |= group
			}
		}
		cost := []int{deadwood.Points(), layout.Layoffs.Len(), (open &^ hand).Len(), len(chosen)}
		if least == nil || slices.Compare(cost, least) < 0 {
			best, least = layout, cost
		}
	})
	return best
}

// pack visits every choice of disjoint groups from the cards that are left.
func pack(groups []Set, left Set, chosen []Set, visit func(chosen []Set, left Set)) {
	visit(chosen, left)
	for i, group := range groups {
		if group&^left == 0 {
			pack(groups[i+1:], left&^group, append(chosen, group), visit)
		}
	}
}

// meldsIn lists every meld within the hand.
func meldsIn(hand Set) (melds []Set) {
	for rest := hand; rest != 0; rest &= rest - 1 {
		card := rest.lowest()
		for run := card * 0b111; run&^hand == 0; run |= run << 1 {
			melds = append(melds, run)
		}
		kind := hand & card.sameRank()
		if kind.Len() >= 3 && card == kind.lowest() {
			melds = append(melds, kind)
		}
		if kind.Len() == 4 {
			melds = append(melds, kind&^card)
		}
	}
	return melds
}

func isRun(meld Set) bool { return meld&(meld<<1) != 0 }

// neighbours returns the cards that would each extend a meld.
func neighbours(meld Set) Set {
	if isRun(meld) {
		return (meld<<1 | meld>>1) & deck &^ meld
	}
	return meld.sameRank() &^ meld
}

// appendExtensions appends each group of the hand's cards that extends the meld at
// one end. Those at the same end overlap, so a layout uses at most one of them.
func appendExtensions(groups []Set, meld, hand Set) []Set {
	for ends := neighbours(meld) & hand; ends != 0; ends &= ends - 1 {
		others := hand &^ (neighbours(meld) &^ ends.lowest())
		for group, next := Set(0), ends.lowest(); next != 0; next = neighbours(meld|group) & others {
			group |= next
			groups = append(groups, group)
		}
	}
	return groups
}
