package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/hermes-git/hermes-git/cmd/internal/hosts"
	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/webhook"
	"github.com/hermes-git/hermes-git/porcelain"
)

type serveCmd struct {
	Listen string `default:"127.0.0.1:8787" placeholder:"ADDRESS" help:"Where to listen. Default: ${default}."`
}

func (serveCmd) Help() string {
	return manual.Help("It needs GIT_HOOK_WEBHOOK_SECRET. Events come after the fact, so it publishes the turn's lines in the files that file tools report, and leaves shell-made changes alone.",
		"hermes-git serve --listen 127.0.0.1:8787")
}

func (c serveCmd) Run(ctx context.Context, a *app) error {
	if a.settings.WebhookSecret == "" {
		return errors.New("GIT_HOOK_WEBHOOK_SECRET is not set\nhint: set it to the secret that Hermes signs with, in the environment or in " + a.settings.File)
	}
	hermes, err := hosts.Find("hermes")
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGINT)
	defer stop()
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("%w\nhint: choose another address with --listen", err)
	}
	fmt.Fprintf(os.Stderr, "hermes-git: listening on http://%s/hook\n", listener.Addr())

	// Our own environment says nothing about that of the Hermes that sends.
	env := hosts.Env{Home: a.settings.Home, HermesHome: a.settings.HermesHome, Dir: "/", Getenv: func(string) string { return "" }}
	return webhook.Serve(ctx, listener, webhook.Config{
		Secret:   a.settings.WebhookSecret,
		SpoolDir: filepath.Join(a.settings.Options.StateDir, "webhooks"),
		Reduce:   func(body []byte) (webhook.Delivery, error) { return reduce(hermes, env, body) },
		Handle: func(event []byte) {
			if err := handleDelivery(context.WithoutCancel(ctx), event); err != nil {
				a.engine.Log("serve: " + err.Error())
			}
		},
		Logf: func(format string, args ...any) { a.engine.Log("serve: " + fmt.Sprintf(format, args...)) },
	})
}

// reduce keeps the host-neutral event, which has no prompt, reply or file content.
func reduce(host hosts.Host, env hosts.Env, body []byte) (webhook.Delivery, error) {
	message, err := host.Decode(body, env)
	ev := message.Event
	if err != nil || message.Ignore || ev.Kind == "" || ev.Session == "" {
		return webhook.Delivery{}, err
	}
	ev.Late, ev.Sent = true, sentAt(body, time.Now())
	if ev.Tool.Line != "" || ev.Tool.Kind == porcelain.ShellTool {
		ev.Tool.Paths = nil // Words of a command line.
	}
	delivery := webhook.Delivery{Session: ev.Session}
	// A turn's id starts with its first session's, which keeps it in order if compression renames the session.
	if first, _, found := strings.Cut(ev.Turn, ":"); found {
		delivery.Session = first
	}
	delivery.Event, err = json.Marshal(ev)
	return delivery, err
}

// sentAt trusts the sender's clock only as far as that is not ahead of ours.
func sentAt(body []byte, arrived time.Time) time.Time {
	var envelope struct{ Timestamp time.Time }
	if json.Unmarshal(body, &envelope) != nil || envelope.Timestamp.IsZero() || envelope.Timestamp.After(arrived) {
		return arrived
	}
	return envelope.Timestamp
}

func handleDelivery(ctx context.Context, stored []byte) error {
	var ev porcelain.Event
	if err := json.Unmarshal(stored, &ev); err != nil {
		return err
	}
	s, err := loadSettings()
	if err != nil {
		return err
	}
	engine := porcelain.New(s.Options)
	outcome, err := engine.Handle(ctx, ev)
	if err != nil || len(outcome.Due) == 0 && !outcome.Recorded {
		return err
	}
	defer engine.Prune(ctx)
	defer engine.TrimTimelines(ctx, outcome)
	return engine.Publish(ctx, outcome)
}
