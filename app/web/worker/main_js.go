package worker

import (
	"fmt"
	"syscall/js"

	"example.com/mentalpoker/app/web/bridge"
	"example.com/mentalpoker/game"
)

// Main serves the page that started this Web Worker. It never returns.
func Main(games game.Registry) {
	post := func(m Message) { bridge.Post(m, m.attachment) }
	bridge.Serve(newWorker(games, indexedDB{bridge.Glue().Get("database")}, post).handle)
}

// indexedDB is the database of glue/database.js.
type indexedDB struct{ js.Value }

func refused(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%w (%w)", errRefused, cause)
}

func (d indexedDB) get(key string) ([]byte, error) {
	value, err := bridge.Await(d.Call("get", key))
	if err != nil || value.IsUndefined() {
		return nil, refused(err)
	}
	return bridge.FromJS(value), nil
}

func (d indexedDB) list(prefix string) ([][]byte, error) {
	found, err := bridge.Await(d.Call("list", prefix))
	if err != nil {
		return nil, refused(err)
	}
	values := make([][]byte, found.Length())
	for i := range values {
		values[i] = bridge.FromJS(found.Index(i))
	}
	return values, nil
}

func (d indexedDB) commit(c change) error {
	values, prefixes := map[string]any{}, []any{}
	for key, value := range c.values {
		values[key] = nil
		if value != nil {
			values[key] = bridge.ToJS(value)
		}
	}
	for _, prefix := range c.clear {
		prefixes = append(prefixes, prefix)
	}
	outcome, err := bridge.Await(d.Call("commit", map[string]any{"guard": c.guard, "owner": c.owner, "clear": prefixes, "values": values}))
	if err != nil {
		return refused(err)
	}
	switch outcome.String() {
	case "stored":
		return nil
	case "taken":
		return errTaken
	}
	return errCleared
}
