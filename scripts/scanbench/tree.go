package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/zricethezav/gitleaks/v8/detect"

	"github.com/hermes-git/hermes-git/filters/scan"
)

// tally is what was measured in one directory.
type tally struct {
	files, bytes        int
	elapsed             time.Duration
	findings, filesWith map[scan.Category]int

	// The rest covers only the files that gitleaks scanned too.
	comparedBytes         int
	ours, theirs          time.Duration
	theirFindings, missed int
}

func measureTree(dir string, every int, list bool) error {
	scanner, err := scan.New(scan.Options{Comments: true})
	if err != nil {
		return err
	}
	oracle, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		return err
	}
	t := tally{findings: map[scan.Category]int{}, filesWith: map[scan.Category]int{}}
	tree := os.DirFS(dir)
	err = fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := fs.ReadFile(tree, path)
		if err != nil {
			return err
		}
		start := cpuTime()
		findings, err := scanner.Added(scan.Source{Path: path}, nil, bytes.NewReader(content))
		if err != nil {
			return err
		}
		elapsed := cpuTime() - start
		findings = append(findings, scanner.Name(scan.Source{Path: path})...)
		t.count(len(content), elapsed, findings)
		if list {
			for _, f := range findings {
				fmt.Printf("%s\t%s\t%s\t%d\n", f.Category, f.Rule, filepath.Join(dir, f.Path, f.Member), f.Line)
			}
		}
		if t.files%every == 0 && gitleaksReads(oracle, path, content) {
			t.ours += elapsed
			t.compare(oracle, path, string(content), findings)
		}
		return nil
	})
	if err == nil {
		t.print(dir)
	}
	return err
}

// gitleaksReads keeps the files that gitleaks skips out of the comparison.
func gitleaksReads(oracle *detect.Detector, path string, content []byte) bool {
	for _, list := range oracle.Config.Allowlists {
		if list.PathAllowed(path) {
			return false
		}
	}
	return bytes.IndexByte(content, 0) < 0
}

func (t *tally) count(size int, elapsed time.Duration, findings []scan.Finding) {
	t.files++
	t.bytes += size
	t.elapsed += elapsed
	seen := map[scan.Category]bool{}
	for _, f := range findings {
		t.findings[f.Category]++
		seen[f.Category] = true
	}
	for category := range seen {
		t.filesWith[category]++
	}
}

func (t *tally) compare(oracle *detect.Detector, path, content string, ours []scan.Finding) {
	start := cpuTime()
	found := oracle.Detect(detect.Fragment{Raw: content, FilePath: path, StartLine: 1}) //nolint:staticcheck // Detect takes no other type.
	t.theirs += cpuTime() - start
	t.comparedBytes += len(content)
	t.theirFindings += len(found)
	for _, theirs := range found {
		last := theirs.StartLine + strings.Count(theirs.Match, "\n")
		if !slices.ContainsFunc(ours, func(f scan.Finding) bool {
			return f.Category == scan.SecretFile && theirs.Secret == "" || f.Category == scan.Secret && theirs.StartLine <= f.Line && f.Line <= last
		}) {
			t.missed++
			fmt.Printf("only gitleaks: %s in %s:%d\n", theirs.RuleID, path, theirs.StartLine)
		}
	}
}

func (t *tally) print(dir string) {
	fmt.Printf("%s: %d files, %.1f MB at %.1f MB/s\n", dir, t.files, float64(t.bytes)/megabyte, rate(t.bytes, t.elapsed))
	if t.comparedBytes > 0 {
		fmt.Printf("  side by side on %.1f MB: %.1f MB/s, gitleaks %.1f MB/s, %.1f times; missed %d of its %d findings\n",
			float64(t.comparedBytes)/megabyte, rate(t.comparedBytes, t.ours), rate(t.comparedBytes, t.theirs),
			t.theirs.Seconds()/t.ours.Seconds(), t.missed, t.theirFindings)
	}
	for _, category := range scan.Categories() {
		fmt.Printf("  %-16s %5d in %d files\n", category, t.findings[category], t.filesWith[category])
	}
}

// cpuTime is what this process has used, which other work on the machine does not change.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on a bad argument.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func rate(size int, elapsed time.Duration) float64 {
	return float64(size) / megabyte / elapsed.Seconds()
}
