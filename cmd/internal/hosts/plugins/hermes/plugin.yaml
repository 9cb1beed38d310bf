name: hermes-git
version: "1"
kind: standalone
description: Pulls before the agent reads, and commits and pushes what each finished turn changed.
