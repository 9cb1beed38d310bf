- id: hermes-git-scan
  name: hermes-git scan
  description: Looks for secrets and personal data in the staged changes.
  entry: hermes-git scan
  language: golang
  pass_filenames: false
  always_run: true
