package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/hermes-git/hermes-git/porcelain"
)

// worker is one that has been started.
type worker struct {
	// detacher is the stage between the hook and the worker, if there is one.
	detacher *exec.Cmd
	done     *os.File
}

func startStage(stage string, args []string, input io.Reader) (*worker, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	w := &worker{done: reader}
	child, err := startSelf(stage, args, input, writer)
	if stage == detachFlag {
		w.detacher = child
	}
	return w, err
}

func (w *worker) await(ctx context.Context) error {
	defer w.done.Close()
	if w.detacher != nil {
		if err := w.detacher.Wait(); err != nil {
			return err
		}
	}
	stop := context.AfterFunc(ctx, func() { w.done.Close() })
	defer stop()
	_, _ = io.Copy(io.Discard, w.done)
	return nil
}

func startSelf(flag string, args []string, input io.Reader, done *os.File) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	child := exec.Command(self, append([]string{flag}, args...)...)
	child.Dir, child.Stdin, child.ExtraFiles, child.SysProcAttr = "/", input, []*os.File{done}, &syscall.SysProcAttr{Setsid: true}
	return child, child.Start()
}

// publisher is a worker that reads its orders from a pipe, so that it can start while the hook still works them out.
// If the pipe ends with none, it exits.
type publisher struct {
	*worker
	orders *os.File
}

func startPublisher() (publisher, error) {
	input, orders, err := os.Pipe()
	if err != nil {
		return publisher{}, err
	}
	defer input.Close()
	w, err := startStage(detachFlag, []string{publishVerb}, input)
	return publisher{w, orders}, err
}

func (p publisher) publish(ctx context.Context, outcome porcelain.Outcome) error {
	_, err := p.orders.WriteString(strings.Join(append([]string{string(outcome.Session), outcome.Dir}, outcome.Due...), "\x00") + "\x00")
	if err = errors.Join(err, p.orders.Close()); err != nil {
		return err
	}
	return p.await(ctx)
}

// readOrders leaves out a word that the hook did not get to finish.
func readOrders() []string {
	orders, _ := io.ReadAll(os.Stdin)
	words := strings.Split(string(orders), "\x00")
	return words[:len(words)-1]
}
