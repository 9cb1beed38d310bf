package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"reflect"
	"slices"
	"strings"

	gitlab "gitlab.com/gitlab-org/api/client-go"
)

// gitLabCall is what one of the client's methods sends and reads. Its path has a star for each argument.
type gitLabCall struct {
	method, path    string
	options, answer reflect.Type
}

type gitLab []gitLabCall

// wiretap keeps a request, and sends nothing.
type wiretap struct{ last *http.Request }

func (w *wiretap) RoundTrip(request *http.Request) (*http.Response, error) {
	w.last = request
	return nil, errors.ErrUnsupported
}

// gitLabCalls learns each path by calling the client.
func gitLabCalls() (calls gitLab) {
	const argument = 7777
	tap := &wiretap{}
	c, _ := gitlab.NewClient("", gitlab.WithHTTPClient(&http.Client{Transport: tap}), gitlab.WithoutRetries())
	for _, method := range []any{
		c.Projects.GetProject, c.Branches.GetBranch, c.Commits.GetCommit, c.ProjectMembers.GetInheritedProjectMember,
		c.MergeRequests.ListProjectMergeRequests, c.MergeRequests.CreateMergeRequest, c.MergeRequests.GetMergeRequest,
		c.MergeRequests.UpdateMergeRequest, c.MergeRequests.AcceptMergeRequest, c.MergeRequests.GetMergeRequestReviewers,
		c.MergeTrains.GetMergeRequestOnAMergeTrain, c.MergeTrains.AddMergeRequestToMergeTrain,
		c.Jobs.ListPipelineJobs, c.Jobs.ListPipelineBridges, c.Jobs.GetTraceFile, c.Discussions.ListMergeRequestDiscussions,
	} {
		signature := reflect.TypeOf(method)
		call := gitLabCall{options: reflect.TypeFor[struct{}](), answer: signature.Out(0)}
		var args []reflect.Value
		for i := range signature.NumIn() - 1 {
			switch in := signature.In(i); in.Kind() {
			case reflect.Pointer:
				call.options, args = in.Elem(), append(args, reflect.New(in.Elem()))
			case reflect.Int64:
				args = append(args, reflect.ValueOf(int64(argument)))
			default:
				args = append(args, reflect.ValueOf(fmt.Sprint(argument)))
			}
		}
		reflect.ValueOf(method).Call(args)
		call.method, call.path = tap.last.Method, strings.ReplaceAll(tap.last.URL.Path, fmt.Sprint(argument), "*")
		calls = append(calls, call)
	}
	return calls
}

func (calls gitLab) check(e exchange, address *url.URL) (err error) {
	i := slices.IndexFunc(calls, func(call gitLabCall) bool {
		matches, _ := path.Match(call.path, address.EscapedPath())
		return matches && call.method == e.Method
	})
	if i < 0 {
		return errors.New("the client has no such call")
	}
	for name := range address.Query() {
		isOption := slices.ContainsFunc(reflect.VisibleFields(calls[i].options), func(f reflect.StructField) bool { return strings.HasPrefix(f.Tag.Get("url"), name+",") })
		if !isOption && name != "page" && name != "per_page" {
			err = errors.Join(err, fmt.Errorf("there is no option %s", name))
		}
	}
	err = errors.Join(err, hasFields("request", e.Body, calls[i].options))
	if _, isText := e.Answer.(string); isText || e.Status >= http.StatusMultipleChoices {
		return err
	}
	return errors.Join(err, hasFields("answer", e.Answer, calls[i].answer))
}

// hasFields goes through the tags itself, since a type with a decoder of its own takes any field.
func hasFields(where string, value any, t reflect.Type) (err error) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if items, ok := value.([]any); ok && t.Kind() == reflect.Slice {
		for _, item := range items {
			err = errors.Join(err, hasFields(where+"[]", item, t.Elem()))
		}
		return err
	}
	given, ok := value.(object)
	if !ok || t.Kind() != reflect.Struct {
		data, _ := json.Marshal(value)
		return json.Unmarshal(data, reflect.New(t).Interface())
	}
	fields := reflect.VisibleFields(t)
	for name, part := range given {
		i := slices.IndexFunc(fields, func(f reflect.StructField) bool { return strings.HasPrefix(f.Tag.Get("json")+",", name+",") })
		if i < 0 {
			return fmt.Errorf("%s has no field %s", where, name)
		}
		err = errors.Join(err, hasFields(where+"."+name, part, fields[i].Type))
	}
	return err
}
