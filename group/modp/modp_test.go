package modp

import (
	"testing"

	"example.com/mentalpoker/group/grouptest"
)

func TestConformance(t *testing.T) { grouptest.Run(t, New2048()) }
