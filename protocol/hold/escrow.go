package hold

import (
	"errors"
	"slices"
)

// An Escrow holds deposits in memory, for a log that need not outlast its process.
// The zero Escrow is empty. It is not safe for concurrent use.
type Escrow struct {
	// held has the deposits of each unfinished ticket, which are nil until made.
	held map[ID][][]byte
	// released is the latest finished ticket, whose deposits may yet be sent again.
	released ID
}

// Take stores a deposit, and returns the data of the entries that the log must
// append for it in one step: a receipt, and with the last deposit the release. Both
// are nil for a deposit that is repeated.
func (e *Escrow) Take(d Deposit) (receipt, release []byte, err error) {
	if err := d.Authenticate(); err != nil {
		return nil, nil, err
	}
	if len(d.Data) > d.Ticket.Size {
		return nil, nil, errors.New("the deposit is larger than its ticket allows")
	}
	id, index := d.Ticket.ID(), d.Ticket.Index(d.Key)
	deposits := e.held[id]
	if deposits == nil {
		deposits = make([][]byte, len(d.Ticket.Keys))
	}
	if id == e.released || deposits[index] != nil {
		return nil, nil, nil
	}
	deposits[index] = append([]byte{}, d.Data...)
	receipt = Receipt{id, d.Key}.Encode()
	if slices.ContainsFunc(deposits, func(data []byte) bool { return data == nil }) {
		if e.held == nil {
			e.held = map[ID][][]byte{}
		}
		e.held[id] = deposits
		return receipt, nil, nil
	}
	delete(e.held, id)
	e.released = id
	return receipt, Release{id, deposits}.Encode(), nil
}
