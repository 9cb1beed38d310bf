package test

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// BenchmarkTurn reports the median time of each kind of hook call, with a local remote.
func BenchmarkTurn(b *testing.B) {
	for _, files := range []int{1_000, 10_000, 100_000} {
		b.Run(fmt.Sprint(files, "_files"), func(b *testing.B) {
			w := newShop(b, b.TempDir())
			for n := range files {
				w.write(fmt.Sprintf("src/%d/%d/%d.py", n/1000, n/25%40, n), fmt.Sprintln("value =", n))
			}
			time.Sleep(1100 * time.Millisecond) // git would hash files that are as new as the index on every status.
			w.git("add", "-A")
			w.git("commit", "-qm", "sources")
			w.git("gc", "-q")
			w.git("push", "-q")

			spent, turn := map[string][]time.Duration{}, 0
			timed := func(kind string, calls int, hook func()) {
				start := time.Now()
				hook()
				spent[kind] = append(spent[kind], time.Since(start)/time.Duration(calls))
			}
			for b.Loop() {
				turn++
				a := newAgent(w, fmt.Sprint("s", turn))
				timed("start", 1, a.begin)
				timed("read", 1, func() { a.beginCall(a.dialect.read, object{"path": "app.py"}) })
				timed("edit", 2, func() { a.write("src/0/0/1.py", fmt.Sprintln("value =", -turn)) })
				timed("command", 2, func() {
					a.beginCall(a.dialect.shell, object{"command": "make"})
					w.write("src/0/0/2.py", fmt.Sprintln("value =", -turn*1000))
					a.endCall()
				})
				timed("end", 1, a.finish)
			}
			if got := w.remote().git("rev-list", "--count", "main"); got != fmt.Sprint(2+turn) {
				b.Fatalf("%s commits after %d turns", got, turn)
			}
			for kind, times := range spent {
				slices.Sort(times)
				b.ReportMetric(times[len(times)/2].Seconds()*1000, "ms/"+kind)
			}
		})
	}
}
