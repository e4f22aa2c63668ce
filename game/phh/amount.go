package phh

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/mentalpoker/game/poker"
)

// maxDigits is how many decimal digits always fit in [poker.MaxChips].
const maxDigits = 18

// An Amount is an exact decimal number: Units divided by ten, Places times.
type Amount struct {
	Units  poker.Chips
	Places int
}

// ParseAmount reads a number such as 25, 1_000, 2067.40 or 1e3. Every written place
// counts, except a lone ".0", which is only how TOML spells a whole float.
func ParseAmount(text string) (Amount, error) {
	// Nearly every amount is a plain whole number.
	if units, err := strconv.ParseUint(text, 10, 32); err == nil {
		return Amount{Units: poker.Chips(units)}, nil
	}
	plain := strings.ReplaceAll(text, "_", "")
	number, exponent, scientific := strings.Cut(strings.ToLower(plain), "e")
	whole, fraction, _ := strings.Cut(number, ".")
	if fraction == "0" {
		fraction = ""
	}
	units, err := strconv.ParseInt(whole+fraction, 10, 64)
	var shift int64
	if scientific && err == nil {
		shift, err = strconv.ParseInt(exponent, 10, 8)
	}
	if errors.Is(err, strconv.ErrSyntax) || strings.ContainsAny(fraction, "+-") {
		return Amount{}, fmt.Errorf("%.40q is not an amount: write digits and at most one decimal point, as in 1250.50", text)
	}
	a := Amount{poker.Chips(units), len(fraction) - int(shift)}
	places := max(a.Places, 0)
	chips, fits := a.in(places)
	if err != nil || !fits || places > maxDigits {
		return Amount{}, fmt.Errorf("%.40q has more than %d digits", text, maxDigits)
	}
	return Amount{chips, places}, nil
}

// in counts the amount in a decimal place that is no coarser than its own.
func (a Amount) in(places int) (chips poker.Chips, fits bool) {
	chips = a.Units
	for range places - a.Places {
		if chips > poker.MaxChips/10 || chips < -poker.MaxChips/10 {
			return 0, false
		}
		chips *= 10
	}
	return chips, chips <= poker.MaxChips && chips >= -poker.MaxChips
}

// String returns the amount exactly, with no decimal point if it is whole.
func (a Amount) String() string {
	digits, sign := strconv.FormatInt(int64(a.Units), 10), ""
	if a.Units < 0 {
		digits, sign = digits[1:], "-"
	}
	digits = strings.Repeat("0", max(a.Places+1-len(digits), 0)) + digits
	whole, fraction := digits[:len(digits)-a.Places], digits[len(digits)-a.Places:]
	if strings.Trim(fraction, "0") == "" {
		return sign + whole
	}
	return sign + whole + "." + fraction
}

// MarshalJSON returns String, which is a JSON number.
func (a Amount) MarshalJSON() ([]byte, error) { return []byte(a.String()), nil }

// A scale is the finest decimal place in a hand, and so its smallest chip.
type scale int

func (s *scale) admit(amounts ...Amount) {
	for _, a := range amounts {
		*s = max(*s, scale(a.Places))
	}
}

func (s scale) chips(a Amount) (poker.Chips, error) {
	chips, fits := a.in(int(s))
	if !fits {
		return 0, fmt.Errorf("%v has more than %d digits when counted in the hand's smallest chip, %v", a, maxDigits, s.amount(1))
	}
	return chips, nil
}

func (s scale) amount(chips poker.Chips) Amount { return Amount{chips, int(s)} }

func (s scale) format(chips poker.Chips) string { return s.amount(chips).String() }
