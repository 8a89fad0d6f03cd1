package code

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFreedNeighboursBecomeOneSpan(t *testing.T) {
	const count = 100
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		var free []span
		for _, i := range random.Perm(count) {
			free = merged(free, span{address(i * granule), granule})
		}
		if want := []span{{0, count * granule}}; !slices.Equal(free, want) {
			t.Fatalf("got %v, want %v", free, want)
		}
	}
}

func TestSpansApartStayApart(t *testing.T) {
	want := []span{{0, granule}, {2 * granule, granule}}
	if free := merged(merged(nil, want[1]), want[0]); !slices.Equal(free, want) {
		t.Errorf("got %v, want %v", free, want)
	}
}
