package scout_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"example.com/mentalpoker/internal/scout"
)

// follow checks ten entries behind a scout, and returns those that it had to check itself.
func follow(t *testing.T, ahead func(r *scout.Role, entry byte)) (redone []byte) {
	r := scout.Start(t.Context(), 2, func(_ context.Context, r *scout.Role) {
		for entry := range byte(10) {
			ahead(r, entry)
		}
	})
	for entry := range byte(10) {
		scout.Check(r, []byte{entry}, true, func() bool {
			redone = append(redone, entry)
			return true
		})
	}
	return redone
}

func TestAFollowerBelievesAScoutUntilItGoesWrong(t *testing.T) {
	pass := func(r *scout.Role, entry byte) { scout.Check(r, []byte{entry}, true, func() bool { return true }) }
	if redone := follow(t, pass); len(redone) > 0 {
		t.Errorf("with nothing wrong, it checked %v again", redone)
	}
	for name, wrong := range map[string]func(*scout.Role){
		"a check fails":     func(r *scout.Role) { scout.Check(r, []byte{7}, true, func() bool { return false }) },
		"it checks another": func(r *scout.Role) { pass(r, 70) },
		"it does other work": func(r *scout.Role) {
			_, _ = scout.Share(r, []byte{7}, func() (int, error) { return 0, errors.New("bad") })
		},
		"it panics": func(*scout.Role) { panic("two aces of spades") },
	} {
		redone := follow(t, func(r *scout.Role, entry byte) {
			if entry == 7 {
				wrong(r)
			} else {
				pass(r, entry)
			}
		})
		if !slices.Equal(redone, []byte{7, 8, 9}) {
			t.Errorf("if %s at entry 7, the follower checks %v itself", name, redone)
		}
	}
}

func TestAFollowerGetsTheScoutsValues(t *testing.T) {
	r := scout.Start(t.Context(), 1, func(_ context.Context, r *scout.Role) {
		_, _ = scout.Share(r, nil, func() (string, error) { return "the scout's", nil })
	})
	for _, want := range []string{"the scout's", "its own"} {
		if got, _ := scout.Share(r, nil, func() (string, error) { return "its own", nil }); got != want {
			t.Errorf("the follower got %s value, not %s", got, want)
		}
	}
}
