package screen

import (
	"fmt"
	"slices"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/protocol"
)

func (b *ginBoard) ask(s *scene, view protocol.View, question protocol.Question) bool {
	turn, ok := question.(gin.Turn)
	if ok {
		b.Position, b.view = turn.Position, view
		b.selected, _ = gin.BestDiscard(b.known[s.seat], b.Taken)
	}
	return ok
}

func (b *ginBoard) deadwoodWithout(card game.Card) int {
	return gin.Arrange(b.known[b.Turn] &^ gin.SetOf(card)).Deadwood.Points()
}

func (b *ginBoard) prompt(s *scene) (question, keys string) {
	upcard, _ := b.Upcard()
	switch take := "take " + s.face(int(upcard)); b.Phase {
	case gin.Offering:
		return bold("Your turn.") + " Do you want the first upcard?", hints("t", take, "p", "pass")
	case gin.Drawing:
		return bold("Your turn.") + " Pick up a card.", hints("t", take, "s", "draw from the stock")
	default:
	}
	card, points := s.face(int(b.selected)), b.deadwoodWithout(b.selected)
	question = fmt.Sprintf("%s Without %s your deadwood is %d", bold("Discard."), card, points)
	keys = hints("←→", "choose", "Enter", "discard "+card)
	switch {
	case b.Taken.Has(b.selected):
		return fmt.Sprintf("%s You just took %s, so it stays for this turn.", bold("Discard."), card), hints("←→", "choose")
	case points == 0:
		return question + ": " + bold("gin!"), keys + "  " + hints("k", "knock for gin")
	case points <= gin.KnockLimit:
		return question + ", so " + bold("you may knock."), keys + "  " + hints("k", "knock")
	}
	return fmt.Sprintf("%s. A knock needs %d or less.", question, gin.KnockLimit), keys
}

func (b *ginBoard) press(s *scene, key string) (protocol.Move, string) {
	action, bound := map[string]gin.Action{"p": gin.Pass, "t": gin.Take, "s": gin.Draw, "enter": gin.Discard, "k": gin.Knock}[key]
	switch {
	case b.Phase == gin.Discarding && (key == "left" || key == "right"):
		var faces []int
		for _, group := range b.groups(s, s.seat) {
			faces = append(faces, group.faces...)
		}
		if key == "left" {
			slices.Reverse(faces)
		}
		b.selected = game.Card(faces[(slices.Index(faces, int(b.selected))+1)%len(faces)])
		return nil, ""
	case !bound || !slices.Contains(b.Legal(), action):
		return nil, wrongKey(key)
	case b.Phase != gin.Discarding:
		return protocol.Move{int(action)}, ""
	}
	move, err := gin.Turn{Position: b.Position}.Shed(b.view, action, b.selected)
	if err != nil && b.Taken.Has(b.selected) {
		return nil, "Choose another card."
	} else if err != nil {
		return nil, fmt.Sprintf("You cannot knock with %d of deadwood.", b.deadwoodWithout(b.selected))
	}
	return move, ""
}

// wrongKey is silent about a space, which was meant to hurry the others.
func wrongKey(key string) string {
	if key == "space" {
		return ""
	}
	return "Press one of the keys below."
}
