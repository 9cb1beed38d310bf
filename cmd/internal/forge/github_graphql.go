package forge

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"
)

// GitHub's REST cannot lift a draft, and knows nothing of queues or of what is resolved.
const (
	markReady = `mutation($id: ID!) { markPullRequestReadyForReview(input: {pullRequestId: $id}) { clientMutationId } }`
	enqueue   = `mutation($id: ID!, $head: GitObjectID!) { enqueuePullRequest(input: {pullRequestId: $id, expectedHeadOid: $head}) { clientMutationId } }`

	queueQuery = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { isInMergeQueue isMergeQueueEnabled } }
}`

	reviewQuery = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 50, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { isResolved path line originalLine comments(last: 50) { nodes { id url body state author { __typename login } } } }
    }
    latestOpinionatedReviews(first: 100) { nodes { id url body state author { __typename login } } }
    timelineItems(last: 100, itemTypes: [REVIEW_REQUESTED_EVENT, REVIEW_REQUEST_REMOVED_EVENT]) { nodes {
      __typename
      ... on ReviewRequestedEvent { requestedReviewer { __typename ... on Actor { login } } }
      ... on ReviewRequestRemovedEvent { requestedReviewer { __typename ... on Actor { login } } }
    } }
  } }
}`
)

// graphQL reads the errors that come with status 200.
func (g gitHub) graphQL(ctx context.Context, query string, variables fields, into any) error {
	var result struct {
		Data   json.RawMessage
		Errors []struct{ Type, Message string }
	}
	address := strings.TrimSuffix(g.root, "/v3") + "/graphql"
	if _, err := g.call(ctx, http.MethodPost, address, fields{"query": query, "variables": variables}, &result); err != nil {
		return err
	}
	if len(result.Errors) == 0 {
		return json.Unmarshal(result.Data, into)
	}
	text := g.site.Root.Host + " answered: " + g.logins.current.hide(result.Errors[0].Message)
	if result.Errors[0].Type != "RATE_LIMITED" {
		return errors.New(text)
	}
	if headersSaidNothing := g.limit.check() == nil; headersSaidNothing {
		g.limit.waitUntil(time.Now().Add(time.Minute))
	}
	return unavailable(text)
}

func (g gitHub) mutate(ctx context.Context, mutation string, variables fields) error {
	if err := g.pace(ctx); err != nil {
		return err
	}
	return g.graphQL(ctx, mutation, variables, &struct{}{})
}

// askAbout sends a query about one pull request.
func askAbout[T any](ctx context.Context, g gitHub, number int, query string, variables fields) (T, error) {
	var data struct{ Repository struct{ PullRequest T } }
	variables["owner"], variables["name"], _ = strings.Cut(g.site.Repo, "/")
	variables["number"] = number
	err := g.graphQL(ctx, query, variables, &data)
	return data.Repository.PullRequest, err
}

type queueState struct{ IsInMergeQueue, IsMergeQueueEnabled bool }

// mergeQueue takes an error in the query for no queue, since older servers have none.
func (g gitHub) mergeQueue(ctx context.Context, number int) (queueState, error) {
	state, err := askAbout[queueState](ctx, g, number, queueQuery, fields{})
	return state, optional(err)
}
