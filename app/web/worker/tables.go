package worker

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"example.com/mentalpoker/app/session"
)

// bookingVersion numbers the format of a booking, and of the keys in its folder.
const bookingVersion = 1

const bookingPrefix = "tables/"

var errNewer = errors.New("this seat was stored by a later version of the page")

// A booking is what a browser keeps of a table at which it has sat down, so that the
// same link brings it back without a question.
type booking struct {
	Version int `json:"version"`
	// Table is the relay's name for the table, and Invite the player invite.
	Table  string `json:"table"`
	Invite string `json:"invite"`
	// Folder is where the seat's storage is.
	Folder string         `json:"folder"`
	Name   string         `json:"name"`
	Accept []session.Risk `json:"accept,omitempty"`
	// Plan is set if this browser opened the table.
	Plan *Plan `json:"plan,omitempty"`
	// Title words the game, and Since is when the seat was taken, in milliseconds since 1970.
	Title string `json:"title"`
	Since int64  `json:"since"`
	// End is how the table ended for this seat, once it has.
	End *End `json:"end,omitempty"`
}

// loadBooking returns nil if there is none.
func loadBooking(d database, table string) (*booking, error) {
	stored, err := d.get(bookingPrefix + table)
	if stored == nil {
		return nil, err
	}
	var b booking
	err = json.Unmarshal(stored, &b)
	if b.Version > bookingVersion {
		return nil, errNewer
	}
	return &b, err
}

func (b booking) save(s *storage) error {
	b.Version = bookingVersion
	data, err := json.Marshal(b)
	if err != nil {
		return err
	}
	return s.commit(change{values: map[string][]byte{bookingPrefix + b.Table: data}})
}

// listTables returns the stored tables, the latest first. It leaves out any that it
// cannot read, since opening such a table's link says why.
func listTables(d database) ([]StoredTable, error) {
	all, err := d.list(bookingPrefix)
	tables := []StoredTable{}
	for _, stored := range all {
		var b booking
		if json.Unmarshal(stored, &b) == nil {
			tables = append(tables, StoredTable{Invite: b.Invite, Title: b.Title, Name: b.Name, Since: b.Since, Over: b.End != nil})
		}
	}
	slices.SortFunc(tables, func(a, b StoredTable) int { return cmp.Compare(b.Since, a.Since) })
	return tables, err
}

// forgetTable erases a table's seat and log. A tab that is playing there then stops.
func forgetTable(d database, table string) error {
	b, err := loadBooking(d, table)
	if b == nil {
		return err
	}
	return d.commit(change{clear: []string{b.Folder + "/"}, values: map[string][]byte{bookingPrefix + table: nil}})
}
