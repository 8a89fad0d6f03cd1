package targets

import (
	"bytes"
	"testing"

	"example.com/jvmsa/internal/command"
	"example.com/jvmsa/internal/satest"
)

// A release that drops a flag which decides the layout of objects must get an error, and not an empty heap.
func TestAFlagThatIsGoneIsNotTakenAsOff(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"UseCompressedOops", "UseCompressedClassPointers"} {
		renamed := bytes.ReplaceAll(recorded(t, 21), []byte(flag+"\x00"), []byte("X"+flag[1:]+"\x00"))
		satest.Run(t, "histo", write(t, renamed)).Fails(t, command.NoAnswer, "not where sa expects", "newer sa")
	}
}
