package layout

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestArenasShareNothingAndGiveAllBack(t *testing.T) {
	var (
		arenas [20]Arena
		blocks [len(arenas)][][]byte
	)
	free := func(i int) {
		for _, block := range blocks[i] {
			if bytes.Count(block, []byte{byte(i + 1)}) != len(block) {
				t.Fatalf("a block of arena %d was overwritten", i)
			}
		}
		arenas[i].Free()
		blocks[i] = nil
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		i, size := random.IntN(len(arenas)), random.IntN(1<<random.IntN(18))
		if random.IntN(20) == 0 {
			free(i)
		}
		block := arenas[i].Allocate(size).Bytes(size)
		if bytes.Count(block, []byte{0}) != size {
			t.Fatal("a new block is not zeroed")
		}
		copy(block, bytes.Repeat([]byte{byte(i + 1)}, size))
		blocks[i] = append(blocks[i], block)
	}
	for i := range arenas {
		free(i)
	}
	if used := ArenaUsage(); used != 0 || len(metaspace.spare) != 1 {
		t.Errorf("%d bytes are still in use, and the rest is in %d pieces", used, len(metaspace.spare))
	}
}
