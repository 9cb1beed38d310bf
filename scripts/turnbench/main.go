// Turnbench measures what hermes-git costs an agent. Run it from the top of the checkout.
//
//	go run ./scripts/turnbench [-runs N] [-files N] [-bin FILE] [turn|network|history|timeline|held|long|bulk]...
//
// docs/performance.md explains the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// bench is what all measurements share.
type bench struct {
	dir, binary, emptyProgram string
	runs                      int
	// sizes are how many files the repositories of the turn and network measurements have.
	sizes []int
}

var measurements = map[string]func(bench){
	"turn": measureTurns, "network": measureNetwork, "history": measureHistory, "timeline": measureTimeline,
	"held": measureHeld, "long": measureLongTurn, "bulk": measureBulk,
}

func main() {
	log.SetFlags(0)
	b := bench{sizes: []int{1_000, 10_000, 100_000}}
	flag.Func("files", "measure the turn in a repository of `N` files alone", func(value string) error {
		files, err := strconv.Atoi(value)
		b.sizes = []int{files}
		if err != nil || files < 100 {
			return errors.New("want a number from 100 up")
		}
		return nil
	})
	flag.IntVar(&b.runs, "runs", 5, "take the median of `N` runs")
	flag.StringVar(&b.binary, "bin", "", "measure this `binary`, and not a build of the checkout")
	flag.Parse()
	chosen := flag.Args()
	if len(chosen) == 0 {
		chosen = []string{"turn", "network", "history", "timeline", "held", "long", "bulk"}
	}
	if b.runs < 1 || slices.ContainsFunc(chosen, func(name string) bool { return measurements[name] == nil }) {
		log.Fatal("usage: turnbench [-runs N] [-files N] [-bin FILE] [turn|network|history|timeline|held|long|bulk]...")
	}

	b.dir = must(filepath.EvalSymlinks(must(os.MkdirTemp("", "turnbench-"))))
	defer os.RemoveAll(b.dir)
	if b.binary == "" {
		b.binary = b.build("hermes-git", "./cmd/hermes-git")
	}
	b.binary = b.install(b.binary)
	source := filepath.Join(b.dir, "empty.go")
	check(os.WriteFile(source, []byte("package main\n\nfunc main() {}\n"), 0o600))
	b.emptyProgram = b.install(b.build("empty", source))
	for _, name := range chosen {
		measurements[name](b)
		fmt.Println()
	}
}

func (b bench) build(name, source string) string {
	binary := filepath.Join(b.dir, name)
	command := exec.Command("go", "build", "-o", binary, source)
	command.Env, command.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(command.Run())
	return binary
}

// install copies a program. Linux starts a copy faster than the file that the linker wrote, and users run copies.
func (b bench) install(program string) string {
	installed := filepath.Join(must(os.MkdirTemp(b.dir, "bin-")), filepath.Base(program))
	// Reading it here would raise our peak memory, which Linux counts into each child's.
	check(exec.Command("cp", program, installed).Run())
	return installed
}

// check panics, so that the deferred clean-up runs.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// samples are the times that one thing has taken.
type samples []time.Duration

// median is in milliseconds.
func (s samples) median() float64 {
	return slices.Sorted(slices.Values(s))[len(s)/2].Seconds() * 1000
}
