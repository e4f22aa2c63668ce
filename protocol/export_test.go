package protocol

// Ciphertext returns the encoding behind a handle, or "" if it has been let go.
func Ciphertext(c Card) string {
	if c.card.batch == nil {
		return ""
	}
	return string(c.card.batch.Slice(c.card.index, c.card.index+1).Append(nil))
}
