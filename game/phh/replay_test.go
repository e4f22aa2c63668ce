package phh_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/mentalpoker/game/phh"
)

// results replays a file, and words each hand on a line.
func results(text string) string {
	hands, err := phh.Parse(strings.NewReader(text))
	if err != nil {
		return "unusable: " + err.Error()
	}
	var lines []string
	for h, err := range hands {
		var o phh.Outcome
		if err == nil {
			o, err = h.Replay()
		}
		switch {
		case err != nil:
			lines = append(lines, fmt.Sprintf("%d: error: %v", h.Number, err))
		case o.Recorded && o.Mismatch == "":
			lines = append(lines, fmt.Sprintf("%d: %v match", h.Number, o.FinishingStacks))
		default:
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%d: %v %s", h.Number, o.FinishingStacks, o.Mismatch)))
		}
	}
	return strings.Join(lines, "\n")
}

// hand writes a history with blinds of 1 and 2. Actions are separated by commas, and
// fields, which are whole lines, replace the usual ones.
func hand(stacks, actions string, fields ...string) string {
	zeros := strings.Repeat(", 0", strings.Count(stacks, ",")-1)
	for _, usual := range []string{
		"variant = 'NT'", "antes = [0, 0" + zeros + "]", "blinds_or_straddles = [1, 2" + zeros + "]", "min_bet = 2",
		"starting_stacks = [" + stacks + "]", "actions = ['" + strings.ReplaceAll(actions, ", ", "', '") + "']",
	} {
		if key, _, _ := strings.Cut(usual, "="); !strings.Contains(strings.Join(fields, "\n"), key) {
			fields = append(fields, usual)
		}
	}
	return strings.Join(fields, "\n") + "\n"
}

const (
	deep    = "100, 100, 100"
	known   = "d dh p1 AhAd, d dh p2 KhKd, d dh p3 QhQd, "
	unknown = "d dh p1 ????, d dh p2 ????, d dh p3 ????, "
	tied    = "d dh p1 2h3h, d dh p2 AhKd, d dh p3 AdKh, "
	board   = "d db 3c8d9h, d db Js, d db 4s"
	allIn   = "p3 cbr 100, p1 cc, p2 cc, "
	river   = "p3 cc, p1 f, p2 cc, d db 3c8d9h, p2 cc, p3 cc, d db Js, p2 cc, p3 cc, d db 4s, p2 cc, p3 cc"
	walk    = unknown + "p3 f, p1 f"

	shortBlind = known + "p3 cc, p1 cc, d db 3c8d9h, p1 cc, p3 cc, d db Js, p1 cc, p3 cc, d db 4s, p1 cc, p3 cc"
)

var blinds10 = []string{"blinds_or_straddles = [1, 10, 0]", "min_bet = 10"}

func TestLegalHands(t *testing.T) {
	for name, c := range map[string][2]string{
		"a side pot":            {hand("100, 300, 300", known+"p3 cbr 300, p1 cc, p2 cc, "+board+", p1 sm -, p2 sm -, p3 sm -"), "[300 400 0]"},
		"shows before the flop": {hand(deep, unknown+allIn+"p2 sm KhKd, p1 sm AhAd, p3 sm QhQd, "+board), "[300 0 0]"},
		"shows here and there":  {hand(deep, unknown+allIn+"p1 sm ????, p3 sm ??Qd, d db 3c8d9h, p1 sm AdAh, d db Js, p2 sm, d db 4s, p3 sm QhQd"), "[300 0 0]"},
		"a muck of the best":    {hand(deep, known+river+", p3 sm QhQd, p2 sm"), "[99 98 103]"},
		"all muck":              {hand(deep, known+river+", p2 sm, p3 sm"), "[99 98 103]"},
		"dealt but not shown":   {hand(deep, known+river), "[99 103 98]"},
		"a hidden loser":        {hand(deep, unknown+river+", p2 sm ??As, p3 sm 2c2d"), "[99 98 103]"},
		"a needless show":       {hand(deep, walk+", p2 sm 10s9s"), "[99 101 100]"},
		"an odd chip":           {hand(deep, tied+river), "[99 101 100]"},
		"a stack in tenths":     {hand("100.5, 100, 100", tied+river), "[99.5 100.5 100.5]"},
		"a result in halves":    {hand(deep, tied+river, "finishing_stacks = [99.0, 100.5, 100.5]"), "[99 100.5 100.5] match"},
		"whole floats":          {hand("100.0, 1e2, 1_00", tied+river), "[99 101 100]"},
		"other bases":           {hand("0x64, 0o144, 0b1100100", walk), "[99 101 100]"},
		"a bet in cents":        {hand(deep, known+"p3 cbr 4.10, p1 cc, p2 f, d db 3c8d9h, p1 f"), "[95.90 98 106.10]"},
		"cents that floats miss": {
			hand("0.3, 0.3", "d dh p1 ????, d dh p2 ????, p2 f", "blinds_or_straddles = [0.1, 0.2]", "min_bet = 0.2", "finishing_stacks = [0.4, 0.2]"),
			"[0.4 0.2] match",
		},
		"more digits than a float":       {hand("90071992547409.93, 5, 5", walk), "[90071992547408.93 6 5]"},
		"heads-up is reversed":           {hand("50, 60", "d dh p1 ????, d dh p2 ????, p2 cbr 6, p1 f", "antes = [0, 3]"), "[45 65]"},
		"a straddle":                     {hand(deep, unknown+"p1 f, p2 cc, p3 cbr 8, p2 f", "blinds_or_straddles = [1, 2, 4]"), "[99 96 105]"},
		"a newcomer's post":              {hand(deep, unknown+"p3 cc, p1 f, p2 f", "blinds_or_straddles = [1, 2, -2]"), "[99 98 103]"},
		"a trimmed ante":                 {hand("2, 7, 7", known+"p3 cc, "+board, "antes = [5, 5, 5]", "ante_trimming_status = true"), "[6 10 0]"},
		"an untrimmed ante":              {hand("2, 7, 7", known+"p3 cc, "+board, "antes = [5, 5, 5]"), "[12 4 0]"},
		"all-in by the blinds":           {hand("2, 1", "d dh p1 AhAd, d dh p2 KhKd, "+board), "[3 0]"},
		"an idle check":                  {hand("9, 9, 2", known+"p3 cc, p1 f, p2 cc, "+board), "[8 12 0]"},
		"or none":                        {hand("9, 9, 2", known+"p3 cc, p1 f, "+board), "[8 12 0]"},
		"commentary and spaces":          {hand(deep, unknown+", # hm,  p3 \t f # tight, p1 f#too"), "[99 101 100]"},
		"winnings":                       {hand(deep, walk, "winnings = [0, 2, 0]"), "[99 101 100] match"},
		"with the uncalled bet":          {hand(deep, walk, "winnings = [0, 3, 0]"), "[99 101 100] match"},
		"that are all zero":              {hand(deep, walk, "winnings = [0, 0, 0]"), "[99 101 100]"},
		"that are wrong":                 {hand(deep, walk, "winnings = [2, 0, 0]"), "[99 101 100] winnings gives p1 2, and the rules 0"},
		"a wrong result":                 {hand(deep, walk, "finishing_stacks = [101, 99, 100]"), "[99 101 100] finishing_stacks gives p1 101, and the rules 99"},
		"a hand that is kept hidden":     {hand(deep, known+river+", p2 sm ????, p3 sm QhQd"), "[99 98 103]"},
		"or half of it":                  {hand(deep, known+river+", p2 sm Kh??, p3 sm QhQd"), "[99 98 103]"},
		"but not for good":               {hand(deep, known+river+", p2 sm Kh??, p3 sm QhQd, p2 sm ??Kd, p2 sm ????"), "[99 103 98]"},
		"a short blind called as posted": {hand("100, 3, 100", shortBlind, blinds10...), "[106 0 97]"},
		"and with its result":            {hand("100, 3, 100", shortBlind, append(blinds10, "finishing_stacks = [106, 0, 97]")...), "[106 0 97] match"},
		"or called in full":              {hand("100, 3, 100", shortBlind, append(blinds10, "finishing_stacks = [113, 0, 90]")...), "[113 0 90] match"},
		"or neither": {
			hand("100, 3, 100", shortBlind, append(blinds10, "finishing_stacks = [0, 0, 203]")...),
			"[106 0 97] finishing_stacks gives p1 0, and the rules 106",
		},
		"rake beside an uncalled bet": {
			hand(deep, known+"p3 cbr 10, p1 f, p2 cc, d db 3c8d9h, p2 cbr 10, p3 f", "winnings = [0, 30, 0]"),
			"[99 111 90] winnings gives p2 30, and the rules 31; the file is 1 short in all, which points to rake",
		},
		"rake": {
			hand(deep, walk, "finishing_stacks = [99, 100.75, 100]"),
			"[99 101 100] finishing_stacks gives p2 100.75, and the rules 101; the file is 0.25 short in all, which points to rake",
		},
	} {
		if got := results(c[0]); got != "1: "+c[1] {
			t.Errorf("%s: got %s, want %s", name, got, c[1])
		}
	}
}

func wantError(t *testing.T, text, want string) {
	t.Helper()
	if got := results(text); !strings.HasPrefix(got, "1: error: ") || !strings.Contains(got, want) {
		t.Errorf("got %.300s\nwant an error with %s", got, want)
	}
}

func TestIllegalActions(t *testing.T) {
	for actions, want := range map[string]string{
		known + "p1 f":                               `action 4, "p1 f": out of turn: it is p3's turn`,
		known + "p3 cbr 3.5":                         "3.5 is below the minimum bet or raise, which is to 4",
		known + "p3 cbr -4":                          "-4 is below the minimum",
		known + "p3 cbr 101":                         "101 is more than the stack allows: all-in is 100",
		known + "p3 cbr 1,000":                       "is not an amount",
		known + "p3 cbr 99999999999999999999":        "more than 18 digits",
		known + "p3 cbr 4.5, p1 cbr 1e18":            "when counted in the hand's smallest chip, 0.1",
		known + "p3 cbr":                             "no action of PHH",
		known + "p3 cc 2":                            "no action of PHH",
		known + "p3 sd":                              "out of turn: it is p3's turn",
		known + "p3 db 3c8d9h":                       "no action of PHH",
		known + "d f":                                "no action of PHH",
		known + "p4 f":                               `"p4" is not a player: they are p1 to p3`,
		known + "p0 f":                               "is not a player",
		known + "3 f":                                "is not a player",
		known + "p1 f, nonsense":                     "action 4",
		known + "p3 f, p1 cc, p3 cc":                 "p3 has folded",
		known + allIn + "p3 cc":                      "p3 is all-in",
		known + "p3 cc, d db 3c8d9h":                 `"d db 3c8d9h": it is p1's turn`,
		known + "p3 cc, p1 cc, p2 cc, p1 cc":         `"p1 cc": out of turn: the betting round is complete, and the flop comes next`,
		known + "p3 cc, p1 cc, p2 cc, p1 cbr 2":      `"p1 cbr 2": out of turn`,
		known + strings.TrimSuffix(river, ", p3 cc"): "stops before the hand ends: it is p3's turn",
		known + "p256 f":                             "is not a player",
		known + "p3 cc, p1 cc, p2 cc, p1 sm AhAd":    "only once all betting is over",
		known + "p3 sm":                              "only once all betting is over",
		known + allIn + "d db 3c8d":                  "the flop adds 3 to the board, not 2",
		known + allIn + "d db 3c8dAh":                "Ah appears twice",
		known + allIn + "d db 3c3c8d":                "3c appears twice",
		known + allIn + "d db 3c8d1x":                `"1x" is not a card`,
		known + allIn + board + ", d db 2c":          "the board and the betting are complete",
		known + allIn + "p1 sm AhAs":                 "p1 was dealt other cards: [Ad Ah]",
		known + allIn + "p1 sm Ah":                   "shows 2 cards, not 1",
		known + allIn + "p1 sm, p1 sm AhAd":          "p1 has mucked",
		known + "d dh p1 2c":                         "2 hole cards, not 3",
		"d dh p1 -":                                  "is not a card",
		known + strings.TrimSuffix(river, ", p3 cc") + ", p2 sm KhKd": "only once all betting is over",
		"d dh p1":                                    "2 hole cards, not 0",
		"d dh p1 AhAd, d dh p2 AhKd":                 "Ah appears twice",
		"d dh p1 AhAd, p3 f":                         `"p3 f": p2 has yet to be dealt`,
		walk + ", p2 cc":                             "the hand is over",
		walk + ", d db 3c8d9h":                       "the hand is over",
		unknown + river + ", p2 sm 3cAs":             "3c appears twice",
		unknown + river + ", p2 sm AsAd":             "p3 has neither shown nor mucked",
		unknown + river + ", p2 sm ????, p3 sm ????": "between p2 and p3 undecided",
		known + "p3 cc":                              "stops before the hand ends: it is p1's turn",
		known + allIn + "d db 3c8d9h":                "stops before the hand ends: the betting round is complete, and the turn comes next",
	} {
		wantError(t, hand(deep, actions), want)
	}
	wantError(t, hand("19, 100, 16, 100", unknown+"d dh p4 ????, p3 cbr 16, p4 cc, p1 cbr 19, p2 cc, p4 cbr 50"), "does not reopen the betting")
	wantError(t, hand("9, 9, 2", known+"p3 cc, p1 f, p2 f"), "out of turn")
	wantError(t, hand("2, 1", "d dh p1 AhAd"), "p2 has yet to be dealt")
}

func TestUnusableFields(t *testing.T) {
	for field, want := range map[string]string{
		"variant = 'XO'":                        `the variant is "XO", which is none of NT, FT`,
		"variant = 1":                           "line 1: variant: write text",
		"starting_stacks = [inf, 9, 9]":         "unknown stack",
		"starting_stacks = [nan, 9, 9]":         "is not an amount",
		"starting_stacks = [0, 9, 9]":           "above zero",
		"starting_stacks = [9]":                 "2 to 23 players",
		"starting_stacks = ['9', 9, 9]":         "write a number",
		"starting_stacks = [1e18, 1e18, 9]":     "at most",
		"starting_stacks = [1e18, 0.5, 9]":      "smallest chip",
		"starting_stacks = [1e-30, 9, 9]":       "more than 18 digits",
		"starting_stacks = [1e999, 9, 9]":       "more than 18 digits",
		"finishing_stacks = [1e18, 0.5, 9]":     "finishing_stacks: 1000000000000000000 has more",
		"antes = 0":                             "write a list",
		"antes = [0, 0]":                        "antes needs an amount for each of the 3 players, but has 2",
		"antes = [-1, 0, 0]":                    "negative",
		"finishing_stacks = []":                 "but has 0",
		"min_bet = 0":                           "minimum bet",
		"min_bet = 2\nmin_bet = 2":              "line 2: min_bet: it is given twice",
		"ante_trimming_status = 'true'":         "true or false",
		"min_bet = “2”":                         "the character U+201C '“' cannot stand here",
		"actions = [":                           "not valid TOML",
		"# variant = ":                          "variant is missing",
		"# min_bet = ":                          "min_bet is missing",
		"# antes = ":                            "antes is missing",
		"# actions = ":                          "actions is missing",
		"# starting_stacks = ":                  "starting_stacks is missing",
		"[first]\nactions = []\n# variant = 'N": `under "[first]"`,
	} {
		wantError(t, hand(deep, walk, field), want)
	}
	wantError(t, hand("9"+strings.Repeat(", 9", phh.MaxPlayers), walk), "lists 24")
}

func TestAmounts(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0", "+7": "7", "-0.05": "-0.05", "2067.40": "2067.40", ".5": "0.5", "5.0": "5", "1.5E3": "1500", "25e-3": "0.025",
		"1e18": "1000000000000000000",
	} {
		if got, err := phh.ParseAmount(text); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	// Ten times the last two wraps round to a small number in 64 bits.
	for _, text := range []string{
		"", ".", ".-5", "1.2.3", "$5", "1e", "1e999", "1e19", "1e-19", "1000000000000000001", "-1000000000000000001",
		"1844674407370955162e1", "-1844674407370955162e1",
	} {
		if got, err := phh.ParseAmount(text); err == nil {
			t.Errorf("%q is read as %v", text, got)
		}
	}
}
