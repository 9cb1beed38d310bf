package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// source is ordinary code, with the words that wake the commonest rules.
const source = `// fetch asks the API for one task, with the session's access token.
func (s *Store) fetch(ctx context.Context, key string) (*Task, error) {
	req, err := http.NewRequestWithContext(ctx, "GET", "https://api.example.com/v1/tasks/"+key, nil)
	if err != nil {
		return nil, fmt.Errorf("fetch %s: %w", key, err)
	}
	token := s.credentials.Token
	req.Header.Set("Authorization", "Bearer "+token)
	return internal.Decode(s.client.Do(req))
}
`

// runChild prints the CPU time of one scan in a process that has done nothing else.
func runChild(name string) error {
	var before, after io.Reader
	switch name {
	case "cold":
		after = strings.NewReader(strings.Repeat(source, 5)[:2048])
	case "huge":
		before, after = numberedSource("old", hugeSize), numberedSource("new", hugeSize)
	default:
		return fmt.Errorf("cannot measure %q", name)
	}
	start := cpuTime()
	err := scanOnce(before, after)
	fmt.Println(cpuTime() - start)
	return err
}

// inChild returns the time of a scan in a new process, and its peak memory in bytes.
func inChild(name string) (time.Duration, int64, error) {
	self, err := os.Executable()
	if err != nil {
		return 0, 0, err
	}
	cmd := exec.Command(self, "-child", name)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return 0, 0, err
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	elapsed, err := time.ParseDuration(strings.TrimSpace(string(out)))
	return elapsed, peak, err
}

func measureCold() error {
	times := make([]time.Duration, 31)
	for i := range times {
		var err error
		if times[i], _, err = inChild("cold"); err != nil {
			return err
		}
	}
	slices.Sort(times)
	fmt.Printf("2 KB diff, cold: median %.1f ms, slowest %.1f ms of %d\n", times[len(times)/2].Seconds()*1e3, slices.Max(times).Seconds()*1e3, len(times))
	return nil
}

const hugeSize = 500 * megabyte

func measureHuge() error {
	elapsed, peak, err := inChild("huge")
	if err == nil {
		fmt.Printf("500 MB replaced by 500 MB: %.1f s, peak memory %.0f MB\n", elapsed.Seconds(), float64(peak)/megabyte)
	}
	return err
}

// numberedSource streams size bytes in which no line repeats.
func numberedSource(label string, size int) io.Reader {
	r, w := io.Pipe()
	go func() {
		out := bufio.NewWriterSize(w, 1<<16)
		lines := strings.Split(source, "\n")
		for i := 0; size > 0; i++ {
			n, _ := fmt.Fprintf(out, "%s // %s %d\n", lines[i%len(lines)], label, i)
			size -= n
		}
		w.CloseWithError(out.Flush())
	}()
	return r
}

// measureLongLines scans each line at two sizes, to show that time is linear.
func measureLongLines() error {
	for _, c := range []struct {
		name, unit string
		size       int
	}{
		{"minified code", strings.Join(strings.Fields(source), " "), 20 * megabyte},
		{"keywords", "key token curl secret -----BEGIN ", 4 * megabyte},
		{"findings", "ghp_" + strings.Repeat("a1B2c3D4e5F6", 3) + " ", 20 * megabyte},
	} {
		fmt.Printf("one line of %s:", c.name)
		for _, size := range []int{c.size / 4, c.size} {
			line := strings.Repeat(c.unit, size/len(c.unit))
			start := cpuTime()
			if err := scanOnce(nil, strings.NewReader(line)); err != nil {
				return err
			}
			fmt.Printf("  %d MB in %.2f s", size/megabyte, (cpuTime() - start).Seconds())
		}
		fmt.Println()
	}
	return nil
}
