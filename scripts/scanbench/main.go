// Scanbench measures the scanner, side by side with gitleaks.
//
//	go run ./scripts/scanbench [-every N] [-list] [DIR...]
//
// With directories, it scans their files as new ones and reports throughput,
// findings per category, and what gitleaks finds that the scanner does not. It
// always reports the cost of a small diff, of long lines and of a huge change.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"

	"github.com/hermes-git/hermes-git/filters/scan"
)

func main() {
	log.SetFlags(0)
	every := flag.Int("every", 1, "compare with gitleaks on every `N`th file only")
	list := flag.Bool("list", false, "print each finding, and skip the synthetic inputs")
	child := flag.String("child", "", "measure one `thing` in this fresh process (used internally)")
	flag.Parse()
	if err := run(flag.Args(), *every, *list, *child); err != nil {
		log.Fatal("scanbench: ", err)
	}
}

func run(dirs []string, every int, list bool, child string) error {
	if child != "" {
		return runChild(child)
	}
	if every < 1 {
		return errors.New("-every must be at least 1")
	}
	for _, dir := range dirs {
		if err := measureTree(dir, every, list); err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
	}
	if list {
		return nil
	}
	return errors.Join(measureCold(), measureLongLines(), measureHuge())
}

// scanOnce does what one turn does for one file.
func scanOnce(before, after io.Reader) error {
	scanner, err := scan.New(scan.Options{Username: "scanbench"})
	if err != nil {
		return err
	}
	_, err = scanner.Added(scan.Source{Path: "src/client.go"}, before, after)
	return err
}

const megabyte = 1e6
