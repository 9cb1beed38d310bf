module github.com/hermes-git/hermes-git/scripts/forgecheck

go 1.26.8

require (
	github.com/vektah/gqlparser/v2 v2.5.67
	gitlab.com/gitlab-org/api/client-go v1.46.0
)

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/google/go-querystring v1.2.0 // indirect
	github.com/hashicorp/go-cleanhttp v0.5.2 // indirect
	github.com/hashicorp/go-retryablehttp v0.7.8 // indirect
	golang.org/x/oauth2 v0.34.0 // indirect
	golang.org/x/time v0.14.0 // indirect
)
