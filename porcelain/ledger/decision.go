package ledger

import "time"

// VerbCall is an agent's command whose text names verbs of hermes-git.
type VerbCall struct {
	ID      string    `json:"id"`
	Turn    TurnID    `json:"turn"`
	Verbs   []string  `json:"verbs"`
	Started time.Time `json:"started"`
	// Lingers is true for a command in the background, which may get to its verb after the turn's end.
	Lingers bool `json:"lingers,omitempty"`
}

// Question is a call that an agent has been told to ask a person about. It has only digests, since a command may hold a secret.
type Question struct {
	Call   string   `json:"call"`
	Covers []string `json:"covers,omitempty"`
	// AnsweredIn is the turn that the next prompt has opened, once there is one.
	AnsweredIn TurnID `json:"answered_in,omitempty"`
}
