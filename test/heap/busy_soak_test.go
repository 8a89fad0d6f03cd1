//go:build soak

package heap

import (
	"testing"

	"example.com/jvmsa/internal/jdktest"
)

func TestSoakBusyHeap(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		for _, collector := range collectors {
			if jdk.Release >= collector.from && jdk.Release <= collector.to {
				t.Run(collector.options, func(t *testing.T) { lookAtChurn(t, jdk, collector.options, 30) })
			}
		}
	})
}
