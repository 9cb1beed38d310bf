package report

import (
	"fmt"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Message is something to tell: what happened, and what to do about it.
type Message struct {
	Kind         NoteKind
	What, Remedy string
	// Topic, if set, spares a session that has heard of it already.
	Topic     string
	about     ledger.NoteTopic
	forPerson bool
}

// Successf tells the person of a commit or a push.
func Successf(format string, args ...any) Message {
	return Message{Kind: Success, What: fmt.Sprintf(format, args...)}
}

// Noticef tells of something that needs no action.
func Noticef(format string, args ...any) Message {
	return Message{Kind: Notice, What: fmt.Sprintf(format, args...)}
}

// Problemf tells of something that needs a person.
func Problemf(format string, args ...any) Message {
	return Message{Kind: Problem, What: fmt.Sprintf(format, args...)}
}

// Stored reads a message back from its Text.
func Stored(kind NoteKind, text string) Message {
	what, remedy := phrase.CutHint(text)
	return Message{Kind: kind, What: what, Remedy: remedy}
}

// Hint returns the message with a remedy.
func (m Message) Hint(remedy string) Message {
	m.Remedy = remedy
	return m
}

// ForPerson returns a message that is none of the model's business, unless only the model can pass it on.
func (m Message) ForPerson() Message {
	m.forPerson = true
	return m
}

// Once returns the message with a topic.
func (m Message) Once(topic string) Message {
	m.Topic = topic
	return m
}

// While returns the message with its subject. It is not delivered once that has passed.
func (m Message) While(subject ledger.NoteTopic) Message {
	m.about = subject
	return m
}

// WhileHeld is While for held files. It goes by the first few.
func (m Message) WhileHeld(paths []string) Message {
	subject := ledger.NoteTopic{Kind: ledger.HeldFiles}
	for _, path := range paths[:min(len(paths), phrase.MaxListed)] {
		subject.Paths = append(subject.Paths, ledger.Path(scan.Redact(path)))
	}
	return m.While(subject)
}

// Redacted returns the message without any credential.
func (m Message) Redacted() Message {
	m.What, m.Remedy = scan.Redact(m.What), scan.Redact(m.Remedy)
	return m
}

// Text is the message as it is shown and stored.
func (m Message) Text() string { return phrase.WithHint(m.What, m.Remedy) }
